#include <fmt/format.h>

#include <algorithm>

#include "app/window/model/saving.h"
#include "app/window/panels/panels.h"
#include "app/window/panels/widgets.h"
#include "render/core/files.h"
#include "render/session/export/still.h"

namespace triptych::window {
namespace {

void draw_size(Viewer& viewer) {
    constexpr std::array<glm::uvec2, 4> presets{{{0, 0}, {1920, 1080}, {3840, 2160}, {7680, 4320}}};
    const auto label = [](glm::uvec2 size) {
        return size.x == 0 ? "As the window" : fmt::format("{} × {}", size.x, size.y);
    };
    glm::uvec2& size = viewer.export_options.size;
    std::vector<std::string> labels(presets.size());
    std::ranges::transform(presets, labels.begin(), label);
    if (const auto clicked = list_row("Size", label(size), labels)) size = presets[*clicked];

    glm::ivec2 typed =
        size.x == 0 ? glm::uvec2(viewer.settings.width, viewer.settings.height) : size;
    row_label("Width, height");
    if (ImGui::InputInt2("##size", &typed.x))
        size = glm::clamp(typed, 1, static_cast<int>(max_picture_side));
}

}  // namespace

void draw_export_tab(Viewer& viewer) {
    heading("As shown");
    if (button("Picture (F12)", 0.5f)) save_screenshot(viewer);
    ImGui::SameLine();
    if (button("With the panel", 0.5f)) viewer.window_shot_wanted = true;

    heading("Rendered afresh");
    const std::vector<std::string> formats{"PNG", "PNG, 16 bits", "JPEG", "EXR with layers"};
    FileFormat& format = viewer.export_options.format;
    if (const auto clicked = list_row("Format", formats[static_cast<size_t>(format)], formats))
        format = static_cast<FileFormat>(*clicked);
    draw_size(viewer);
    switch_row("Transparent background", viewer.settings.transparent);
    if (button(fmt::format("Render at {} spp and save", final_samples(viewer.settings)), 1.0f,
               true))
        export_picture(viewer);

    ImGui::Dummy({0.0f, theme::scaled(4)});
    std::error_code vanished;
    remark("Files go to " + printable(std::filesystem::current_path(vanished).string()) +
           " and never replace one. Each carries its view: drop it on the window to return to it.");
    if (viewer.document->edited())
        remark("A view does not record hidden objects or edited materials.", theme::caution);
}

}  // namespace triptych::window
