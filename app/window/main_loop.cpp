#include "app/window/main_loop.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include "app/window/controls/navigator.h"
#include "app/window/controls/shortcuts.h"
#include "app/window/model/opening.h"
#include "app/window/model/saving.h"
#include "app/window/panels/panels.h"
#include "app/window/panels/widgets.h"
#include "app/window/present/picture_pass.h"
#include "app/window/state_file.h"
#include "render/backend/paths.h"
#include "render/core/files.h"

namespace triptych::window {
namespace {

constexpr Seconds status_period{0.2};  ///< Between redraws of figures and progress bars.
constexpr Seconds file_watch_period{0.5};
constexpr int frames_to_settle = 2;  ///< ImGui lays some things out a frame late.

/// The interface's thread. It owns OpenGL, never waits for rendering, and draws only on change.
class MainLoop {
public:
    explicit MainLoop(const WindowOptions& options);

    void run();

private:
    void start_loading();
    void draw_frame();
    void handle_input();
    void fit_picture();
    void draw_pictures() const;
    void sleep_until_needed();
    void remember();
    float panel_pixels() const;

    const WindowOptions& options_;
    Window window_;
    Gui gui_{window_};
    PicturePass picture_pass_;
    Viewer viewer_{window_, options_.interop};
    Navigator navigator_{viewer_, gui_};
    OpenDialog open_dialog_;

    std::optional<Preferences> stored_preferences_;  ///< Empty if the file is not ours to replace.
    glm::ivec2 first_pixels_{0};
    std::exception_ptr first_failure_;
    uint64_t frames_drawn_ = 0;
    int frames_owed_ = 0;
    size_t tasks_seen_ = 0;
    Stopwatch since_frame_;
    Stopwatch since_file_watch_;
};

MainLoop::MainLoop(const WindowOptions& options) : options_(options) {
    try {
        stored_preferences_ = viewer_.preferences = load_preferences();
    } catch (const Error& error) {
        viewer_.notices.complain(error.what());
    }
    Choices& remembered = viewer_.preferences.choices;
    const glm::ivec2 usual(Vec2(1280, 800) * window_.content_scale());
    const Choices choices =
        overlay(overlay({{"size", fmt::format("{}x{}", usual.x, usual.y)}}, remembered),
                options.view.choices);
    viewer_.settings = with_choices({}, choices);
    window_.show(glm::ivec2(viewer_.settings.width + panel_pixels(), viewer_.settings.height));
    first_pixels_ = window_.pixels();
    start_loading();
}

void MainLoop::start_loading() {
    SavedView view{options_.view.scene,
                   overlay(viewer_.preferences.choices, options_.view.choices)};
    view.choices["size"] = describe(viewer_.settings).at("size");
    const auto work = [this, view](Progress& progress) -> Tasks::Completion {
        try {
            return [this, opened = load_view(view, progress)] { adopt(viewer_, opened); };
        } catch (const Error&) {
            return [this, failure = std::current_exception()] { first_failure_ = failure; };
        }
    };
    viewer_.tasks.start(TaskKind::load, "Opening " + printable(view.scene.filename().string()),
                        work);
}

float MainLoop::panel_pixels() const {
    return std::round(theme::panel_width * window_.content_scale() *
                      viewer_.preferences.text_scale);
}

void MainLoop::run() {
    while (!window_.closing()) {
        draw_frame();
        if (first_failure_) std::rethrow_exception(first_failure_);
        sleep_until_needed();
    }
    remember();
    window_.hide();  // The render threads may take a moment to stop.
}

void MainLoop::handle_input() {
    for (const InputEvent& event : window_.take_input()) {
        frames_owed_ = frames_to_settle;
        if (const auto* key = std::get_if<KeyPress>(&event)) {
            if (!gui_.is_typing() || key->key == GLFW_KEY_ESCAPE) press(viewer_, *key);
        } else if (const auto* drop = std::get_if<Drop>(&event)) {
            open_dropped(viewer_, drop->files);
        } else {
            std::visit(
                [&](const auto& mouse) {
                    if constexpr (requires { navigator_.handle(mouse); }) navigator_.handle(mouse);
                },
                event);
        }
    }
    navigator_.advance();
}

void MainLoop::fit_picture() {
    const glm::ivec2 pixels = window_.pixels();
    if (pixels.x * pixels.y == 0) return;
    const int beside_panel =
        pixels.x - (viewer_.shows_panel ? static_cast<int>(panel_pixels()) : 0);
    viewer_.settings.width = std::clamp<int>(beside_panel, 1, max_picture_side);
    viewer_.settings.height = std::min<int>(pixels.y, max_picture_side);
    viewer_.picture_size =
        Vec2(viewer_.settings.width, viewer_.settings.height) / window_.pixels_per_unit();
}

void MainLoop::draw_pictures() const {
    const glm::ivec2 area(viewer_.settings.width, viewer_.settings.height);
    const auto draw = [&](const PictureTexture& texture, float from) {
        picture_pass_.draw(texture, area, static_cast<int>(from * static_cast<float>(area.x)),
                           window_.content_scale());
    };
    picture_pass_.clear(window_.pixels());
    draw(viewer_.pane.presenter().texture(), 0.0f);
    const auto& comparison = viewer_.comparison;
    if (!comparison) return;
    if (comparison->shows_error_map && comparison->difference()) {
        draw(comparison->error_texture(), 0.0f);
    } else if (!comparison->shows_error_map) {
        draw(comparison->pane().presenter().texture(), comparison->wipe);
    }
}

void MainLoop::draw_frame() {
    since_frame_ = {};
    handle_input();
    fit_picture();
    viewer_.update();
    if (window_.pixels().x * window_.pixels().y == 0) return;

    const Settings before = viewer_.settings;
    const bool had_shot_wanted = std::exchange(viewer_.window_shot_wanted, false);
    control_places().clear();
    gui_.begin_frame(window_.content_scale() * viewer_.preferences.text_scale /
                     window_.pixels_per_unit());
    draw_markers(viewer_);
    if (viewer_.shows_panel) draw_panel(viewer_);
    draw_overlays(viewer_);
    open_dialog_.draw(viewer_);
    viewer_.preferences.note_changes(before, viewer_.settings);
    viewer_.update();  // So that a change in the panel starts rendering now, not a frame later.

    draw_pictures();
    gui_.draw();
    if (had_shot_wanted) save_window_shot(viewer_, read_back(window_.pixels()));
    viewer_.interface_ms.add(since_frame_.milliseconds());
    window_.swap_buffers();
    if (!options_.state_file.empty()) write_state(viewer_, ++frames_drawn_, options_.state_file);
}

void MainLoop::sleep_until_needed() {
    // Where swapping does not wait for the screen, this keeps frames from outrunning it.
    std::this_thread::sleep_for(0.9 * window_.refresh_period() - since_frame_.elapsed());
    if (gui_.unsettled()) frames_owed_ = frames_to_settle;
    if (viewer_.tasks.all().size() != std::exchange(tasks_seen_, viewer_.tasks.all().size()))
        frames_owed_ = frames_to_settle;
    const bool animating = frames_owed_ > 0 || (navigator_.in_motion() && window_.pixels().x > 0);
    frames_owed_ = std::max(frames_owed_ - 1, 0);

    for (bool needed = false; !needed && !window_.closing();) {
        const bool ticking = viewer_.busy() || gui_.is_typing();
        needed = window_.wait(animating ? Seconds(0.0)
                              : ticking ? status_period
                                        : file_watch_period);
        needed = viewer_.notices.expire() || needed || animating || ticking;
        if (since_file_watch_.elapsed() < 0.9 * file_watch_period) continue;
        since_file_watch_ = {};
        if (!viewer_.document || viewer_.tasks.running(TaskKind::load) ||
            !viewer_.document->file_changed())
            continue;
        reload(viewer_);
    }
}

void MainLoop::remember() {
    Preferences& preferences = viewer_.preferences;
    const glm::ivec2 pixels = window_.pixels();
    const int width = pixels.x - static_cast<int>(panel_pixels());
    if (pixels != first_pixels_ && width > 0 && !options_.view.choices.contains("size"))
        preferences.choices["size"] = fmt::format("{}x{}", width, pixels.y);
    try {
        if (stored_preferences_ && preferences != *stored_preferences_)
            save_preferences(preferences);
    } catch (const Error& error) {
        fmt::print(stderr, "triptych: the settings were not saved: {}\n", error.what());
    }
}

}  // namespace

void run_viewer(const WindowOptions& options) {
    // CUDA starts while OpenGL does, and while the scene loads.
    const auto starting = std::async(std::launch::async, probe_path, Path::gpu);
    MainLoop(options).run();
    starting.wait();
}

}  // namespace triptych::window
