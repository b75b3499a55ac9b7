#include <fmt/format.h>

#include "app/window/panels/panels.h"
#include "app/window/panels/widgets.h"
#include "render/session/navigation/camera_moves.h"

namespace triptych::window {
namespace {

using theme::scaled;

constexpr ImU32 shade = IM_COL32(20, 22, 26, 215);

/// Draws over the picture at places given in the file's coordinates.
class Canvas {
public:
    explicit Canvas(const Viewer& viewer)
        : camera_(viewer.settings.camera), size_(viewer.picture_size.x, viewer.picture_size.y) {}

    std::optional<ImVec2> place(DVec3 point) const {
        const std::optional<DVec2> screen = project(camera_, point);
        if (!screen) return std::nullopt;
        const Vec2 offset(*screen);
        return size_ * 0.5f + ImVec2(offset.x, offset.y) * size_.y;
    }

    void line(DVec3 from, DVec3 to, ImU32 color, float thickness) const {
        // Cut off whatever lies behind the eye.
        const DVec3 sight = camera_.target - camera_.eye;
        const double near_depth = 1e-2 * glm::dot(sight, sight);
        const double a = glm::dot(from - camera_.eye, sight) - near_depth;
        const double b = glm::dot(to - camera_.eye, sight) - near_depth;
        if (a <= 0.0 && b <= 0.0) return;
        const DVec3 crossing = a * b < 0.0 ? glm::mix(from, to, a / (a - b)) : from;
        const auto start = place(a < 0.0 ? crossing : from);
        const auto end = place(b < 0.0 ? crossing : to);
        if (start && end)
            ImGui::GetBackgroundDrawList()->AddLine(*start, *end, color, scaled(thickness));
    }

    void dot(DVec3 point, ImU32 color) const {
        const auto centre = place(point);
        if (!centre) return;
        ImGui::GetBackgroundDrawList()->AddCircleFilled(*centre, scaled(5), shade);
        ImGui::GetBackgroundDrawList()->AddCircleFilled(*centre, scaled(3.5f), color);
    }

private:
    Camera camera_;
    ImVec2 size_;
};

/// `pivot` is the part of the tag that lies at `place`: (0, 0) for its top left corner.
void draw_tag(const std::string& text, ImVec2 place, ImVec2 pivot, ImU32 color) {
    const ImVec2 padding(scaled(9), scaled(4));
    const ImVec2 size = ImGui::CalcTextSize(text.c_str()) + padding * 2.0f;
    const ImVec2 corner = place - size * pivot;
    ImGui::GetBackgroundDrawList()->AddRectFilled(corner, corner + size, shade, scaled(6));
    ImGui::GetBackgroundDrawList()->AddText(corner + padding, color, text.c_str());
}

void draw_wipe(const Viewer& viewer) {
    const Comparison& comparison = *viewer.comparison;
    const float margin = scaled(12);
    if (comparison.shows_error_map) {
        return draw_tag("Relative error: black 0%, red 50%, yellow 100%",
                        {0.5f * viewer.picture_size.x, margin}, {0.5f, 0.0f}, theme::text);
    }
    const float x = std::floor(comparison.wipe * viewer.picture_size.x);
    const ImVec2 grip(x, 0.5f * viewer.picture_size.y);
    ImDrawList& draw = *ImGui::GetBackgroundDrawList();
    draw.AddLine({x, 0.0f}, {x, viewer.picture_size.y}, theme::text, scaled(1.5f));
    draw.AddCircleFilled(grip, scaled(13), theme::text);
    for (const float side : {-1.0f, 1.0f}) {
        draw.AddTriangleFilled(grip + ImVec2(side * scaled(9), 0.0f),
                               grip + ImVec2(side * scaled(3), side * scaled(4.5f)),
                               grip + ImVec2(side * scaled(3), -side * scaled(4.5f)),
                               theme::background);
        const Settings& shown = (side < 0.0f ? viewer.pane : comparison.pane()).status().settings;
        draw_tag(fmt::format("{}  ·  {}", named(shown.path).label, named(shown.mode).label),
                 {x + side * margin, margin}, {side < 0.0f ? 1.0f : 0.0f, 0.0f},
                 theme::path_color(shown.path));
    }
    if (std::abs(ImGui::GetMousePos().x - x) < margin)
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
}

void draw_selection(const Viewer& viewer, const Canvas& canvas) {
    const Box box = viewer.selection_bounds();
    const auto corner = [&](int i) {
        return viewer.document->scene()->origin +
               DVec3(glm::mix(box.lower, box.upper, glm::bvec3(i & 1, i & 2, i & 4)));
    };
    for (int i = 0; i < 8 && !box.empty(); ++i)
        for (const int axis : {1, 2, 4})
            if ((i & axis) == 0) canvas.line(corner(i), corner(i | axis), theme::accent, 1.25f);
}

void draw_ruler(const std::vector<DVec3>& points, const Canvas& canvas) {
    if (points.size() == 2) canvas.line(points[0], points[1], theme::caution, 2.0f);
    for (const DVec3 point : points) canvas.dot(point, theme::caution);
    if (points.size() < 2) return;
    if (const auto middle = canvas.place(0.5 * (points[0] + points[1])))
        draw_tag(fmt::format("{:.5g}", glm::distance(points[0], points[1])), *middle, {0.5f, 1.3f},
                 theme::caution);
}

void draw_path(const Viewer& viewer, const Canvas& canvas) {
    const std::vector<Bounce>& bounces = viewer.pixel_path->steps;
    const double far_away = viewer.document->scene()->bounds.diagonal();
    for (size_t i = 0; i < bounces.size(); ++i) {
        const Bounce& bounce = bounces[i];
        if (i > 0) {
            const DVec3 from = bounces[i - 1].position;
            canvas.line(from, bounce.escapes ? from + far_away * bounce.position : bounce.position,
                        theme::caution, 1.5f);
        }
        if (bounce.escapes) continue;
        canvas.dot(bounce.position, theme::caution);
        if (const auto place = canvas.place(bounce.position))
            draw_tag(std::to_string(i + 1), *place, {0.5f, 1.3f}, theme::caution);
    }
}

}  // namespace

void draw_markers(const Viewer& viewer) {
    const ImVec2 middle = ImVec2(viewer.picture_size.x, viewer.picture_size.y) * 0.5f;
    if (!viewer.document && !viewer.tasks.running(TaskKind::load))
        draw_tag("Drop a model here, or press Ctrl+O", middle, {0.5f, 0.5f}, theme::dim);
    if (!viewer.document) return;
    const Canvas canvas(viewer);
    if (viewer.selection) draw_selection(viewer, canvas);
    draw_ruler(viewer.measured, canvas);
    if (viewer.pixel_path && viewer.tab == Tab::compare) draw_path(viewer, canvas);
    if (viewer.comparison) draw_wipe(viewer);
    if (const std::string& error = viewer.pane.status().error; !error.empty())
        draw_tag(error, middle, {0.5f, 0.5f}, theme::bad);
}

}  // namespace triptych::window
