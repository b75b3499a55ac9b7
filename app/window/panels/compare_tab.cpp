#include <fmt/format.h>

#include "app/window/model/inspecting.h"
#include "app/window/panels/panels.h"
#include "app/window/panels/widgets.h"
#include "render/core/files.h"

namespace triptych::window {
namespace {

void draw_verdict(const Viewer& viewer) {
    const Comparison& comparison = *viewer.comparison;
    const SessionStatus& left = viewer.pane.status();
    const SessionStatus& right = comparison.pane().status();
    if (!right.error.empty()) return remark(right.error, theme::bad);
    if (!comparison.difference()) return remark("Waiting for a full picture from both sides…");

    const Difference& difference = *comparison.difference();
    const char* outcome = difference.largest == 0.0 ? "Identical" : "They agree";
    value_row("Verdict", difference.agrees ? outcome : "They differ",
              difference.agrees ? theme::good : theme::bad);
    value_row("Brightness, left to right", fmt::format("{:+.2f}% ± {:.2f}%", 100 * difference.bias,
                                                       100 * difference.bias_noise));
    value_row("Area beyond noise", fmt::format("{:.0f}%", 100 * difference.differing_share));
    value_row("RMSE", fmt::format("{:.4g}", difference.rmse));
    value_row("Samples", fmt::format("{:.0f} and {:.0f}", std::floor(left.statistics.samples),
                                     std::floor(right.statistics.samples)));
    if (left.settings.mode != right.settings.mode && left.settings.aov == Aov::color)
        remark("A rasteriser only approximates the light that a path tracer follows.");
}

void draw_comparison(Viewer& viewer) {
    if (bool on = viewer.comparison != nullptr; switch_row("Compare with another path", on))
        viewer.set_comparing(on);
    if (!viewer.comparison)
        return remark(
            "Renders a second path or mode beside this one, under a wipe that you can drag.");
    Comparison& comparison = *viewer.comparison;
    if (const auto path = path_switch("Right path", comparison.path)) comparison.path = *path;
    if (const auto mode = mode_switch("Right mode", comparison.mode)) comparison.mode = *mode;
    switch_row("Error map", comparison.shows_error_map);
    draw_verdict(viewer);
}

std::string rgb_text(Vec3 value) {
    return fmt::format("{:.3g}, {:.3g}, {:.3g}", value.x, value.y, value.z);
}

void draw_bounce(size_t number, const Bounce& bounce) {
    const std::string surface = bounce.surface.empty() ? "Surface" : printable(bounce.surface);
    ImGui::Dummy({0.0f, theme::scaled(1)});
    colored_text(fmt::format("{}  {}{}", number, bounce.escapes ? "Environment" : surface,
                             bounce.transmitted ? " (through)" : ""),
                 theme::text);
    ImGui::PushFont(nullptr, theme::small_text_size);
    const DVec3 place = bounce.position;
    value_row(bounce.escapes ? "Direction" : "Position",
              fmt::format("{:.3f}, {:.3f}, {:.3f}", place.x, place.y, place.z));
    value_row("Throughput", rgb_text(bounce.throughput));
    if (bounce.radiance != Vec3(0.0f))
        value_row("Light added", rgb_text(bounce.radiance), theme::caution);
    ImGui::PopFont();
}

void draw_pixel_path(Viewer& viewer) {
    if (!viewer.pixel_path)
        return remark(
            "Click a pixel to list its path, bounce by bounce, as the reference tracer follows "
            "it.");
    const PixelPath& path = *viewer.pixel_path;
    Vec3 total(0.0f);
    for (const Bounce& bounce : path.steps) total += bounce.radiance;
    value_row(fmt::format("Pixel {}, {}, sample {}", path.pixel.x, path.pixel.y, path.sample),
              rgb_text(total));
    if (button("Next sample", 1.0f)) list_path(viewer, path.pixel, path.sample + 1);
    for (size_t i = 0; i < path.steps.size(); ++i) draw_bounce(i + 1, path.steps[i]);
}

}  // namespace

void draw_compare_tab(Viewer& viewer) {
    draw_comparison(viewer);
    if (section("Path of a pixel")) draw_pixel_path(viewer);
}

}  // namespace triptych::window
