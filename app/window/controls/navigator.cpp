#include "app/window/controls/navigator.h"

#include <GLFW/glfw3.h>

#include "app/window/model/inspecting.h"
#include "app/window/panels/theme.h"
#include "render/session/navigation/camera_moves.h"

namespace triptych::window {
namespace {

constexpr float click_jitter = 4.0f;
constexpr float wipe_grip = 12.0f;
constexpr Seconds double_click_time{0.4};
constexpr double orbit_radians_per_height = 3.5;
constexpr double zoom_per_notch = 0.87;
constexpr double scenes_flown_per_second = 0.15;
constexpr double sprint_factor = 4.0;
constexpr double turntable_radians_per_second = 0.45;

}  // namespace

bool Navigator::over_picture() const {
    return viewer_.document && cursor_.x < viewer_.picture_size.x && !gui_.covers(cursor_);
}

Navigator::Drag Navigator::drag_for(const ButtonChange& change) const {
    if (change.button != GLFW_MOUSE_BUTTON_LEFT || (change.modifiers & GLFW_MOD_SHIFT) != 0)
        return Drag::pan;
    if (const auto& comparison = viewer_.comparison; comparison && !comparison->shows_error_map) {
        const float line = comparison->wipe * viewer_.picture_size.x;
        if (std::abs(cursor_.x - line) < theme::scaled(wipe_grip)) return Drag::wipe;
    }
    return (change.modifiers & GLFW_MOD_CONTROL) != 0 ? Drag::look : Drag::orbit;
}

void Navigator::handle(const ButtonChange& change) {
    if (!change.down) {
        if (std::exchange(drag_, Drag::none) == Drag::orbit && !dragged_) click();
    } else if (over_picture()) {
        drag_ = drag_for(change);
        dragged_ = false;
        pressed_at_ = cursor_;
    }
}

void Navigator::click() {
    const bool second = since_click_ && since_click_->elapsed() < double_click_time &&
                        glm::distance(cursor_, clicked_at_) < theme::scaled(click_jitter);
    clicked_at_ = cursor_;
    if (second) {
        since_click_.reset();
        pivot_at(viewer_, cursor_);
    } else {
        since_click_.emplace();
        inspect_at(viewer_, cursor_);
    }
}

void Navigator::handle(const CursorMove& move) {
    const Vec2 from = dragged_ ? cursor_ : pressed_at_;
    cursor_ = move.position;
    if (drag_ == Drag::none || viewer_.picture_size.y <= 0.0f) return;
    dragged_ = dragged_ || glm::distance(cursor_, pressed_at_) > theme::scaled(click_jitter);
    if (!dragged_) return;

    const DVec2 drag((cursor_ - from) / viewer_.picture_size.y);
    Camera& camera = viewer_.settings.camera;
    if (drag_ == Drag::wipe) {
        if (viewer_.comparison)
            viewer_.comparison->wipe = saturate(cursor_.x / viewer_.picture_size.x);
    } else if (drag_ == Drag::pan) {
        camera = pan(camera, drag);
    } else if (drag_ == Drag::look || flying_) {
        camera =
            look_around(camera, viewer_.settings.up, drag * glm::radians(2 * camera.fov_degrees));
    } else {
        camera = orbit(camera, viewer_.settings.up, drag * orbit_radians_per_height);
    }
}

void Navigator::handle(const Scroll& scroll) {
    if (!over_picture()) return;
    const DVec2 anchor((cursor_ - 0.5f * viewer_.picture_size) / viewer_.picture_size.y);
    Camera& camera = viewer_.settings.camera;
    camera = zoom(camera, anchor, std::pow(zoom_per_notch, scroll.notches));
}

DVec3 Navigator::flight_direction() const {
    const Window& window = viewer_.window;
    const auto either = [&](int a, int b) { return window.is_held(a) || window.is_held(b); };
    if (gui_.is_typing() || either(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL))
        return DVec3(0.0);
    const auto axis = [&](int more, int less) {
        return static_cast<double>(window.is_held(more)) -
               static_cast<double>(window.is_held(less));
    };
    const DVec3 direction(axis(GLFW_KEY_D, GLFW_KEY_A), axis(GLFW_KEY_E, GLFW_KEY_Q),
                          axis(GLFW_KEY_W, GLFW_KEY_S));
    return direction * (either(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT) ? sprint_factor : 1.0);
}

void Navigator::advance() {
    // After a sleep the first step is an ordinary frame's, not the whole sleep's.
    const double longest_step = in_motion() ? 0.1 : 1.0 / 60.0;
    const double seconds =
        std::min(std::exchange(since_advance_, {}).elapsed().count(), longest_step);
    const DVec3 direction = viewer_.document ? flight_direction() : DVec3(0.0);
    flying_ = direction != DVec3(0.0);
    Settings& settings = viewer_.settings;
    if (flying_) {
        // On a vast ground plane, the distance to the subject is the better measure of scale.
        const double reach =
            std::min<double>(viewer_.document->scene()->bounds.diagonal(),
                             10.0 * glm::distance(settings.camera.eye, settings.camera.target));
        settings.camera = fly(settings.camera, settings.up,
                              direction * (scenes_flown_per_second * reach * seconds));
    }
    if (viewer_.playing) viewer_.play_for(seconds);
    if (viewer_.turntable && drag_ == Drag::none)
        settings.camera =
            orbit(settings.camera, settings.up, {turntable_radians_per_second * seconds, 0.0});
}

}  // namespace triptych::window
