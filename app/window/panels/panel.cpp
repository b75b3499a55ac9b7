#include <fmt/format.h>

#include <algorithm>

#include "app/window/panels/panels.h"
#include "app/window/panels/widgets.h"
#include "render/backend/paths.h"
#include "render/core/files.h"
#include "render/session/export/still.h"
#include "render/session/text.h"

namespace triptych::window {
namespace {

using theme::scaled;

/// Nothing at first: probing the GPU starts CUDA, and the interface never waits.
const PathStatus* known_status(Path path) {
    using Statuses = std::array<PathStatus, concrete_paths.size()>;
    static const auto probing =
        std::async(std::launch::async, [] {
            Statuses statuses;
            std::ranges::transform(concrete_paths, statuses.begin(), probe_path);
            return statuses;
        }).share();
    const auto index =
        static_cast<size_t>(std::ranges::find(concrete_paths, path) - concrete_paths.begin());
    const bool ready = probing.wait_for(Seconds(0.0)) == std::future_status::ready;
    return ready && index < concrete_paths.size() ? &probing.get()[index] : nullptr;
}

void draw_logo() {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float height = ImGui::GetFrameHeight();
    float x = 0.0f;
    for (const Path path : concrete_paths) {
        const bool centre = path == Path::cpu;
        const float width = scaled(centre ? 10 : 6);
        const float inset = scaled(centre ? 3 : 6);
        ImGui::GetWindowDrawList()->AddRectFilled(corner + ImVec2(x, inset),
                                                  corner + ImVec2(x + width, height - inset),
                                                  theme::path_color(path), scaled(1.5f));
        x += width + scaled(2);
    }
    ImGui::Dummy({x, height});
}

void draw_header(Viewer& viewer) {
    draw_logo();
    ImGui::SameLine();
    ImGui::PushFont(theme::heading_font(), theme::text_size + 6.0f);
    ImGui::TextUnformatted("Triptych");
    ImGui::PopFont();
    const ImGuiStyle& style = ImGui::GetStyle();
    const float buttons =
        ImGui::CalcTextSize("Open…Keys").x + 4 * style.FramePadding.x + style.ItemSpacing.x;
    ImGui::SameLine(ImGui::GetWindowWidth() - style.WindowPadding.x - buttons);
    if (button("Open…")) viewer.shows_open_dialog = true;
    ImGui::SameLine();
    if (button("Keys")) viewer.shows_keys = !viewer.shows_keys;
    if (!viewer.document) return;
    const LoadedScene& loaded = viewer.document->loaded();
    const bool cloud = loaded.report.points > loaded.report.triangles;
    const uint64_t count = cloud ? loaded.report.points : loaded.report.triangles;
    remark(fmt::format("{}  ·  {} {}{}", printable(loaded.scene->name), grouped(count),
                       cloud ? "point" : "triangle", count == 1 ? "" : "s"));
}

void draw_route(const Pane& pane) {
    const SessionStatus& status = pane.status();
    const Path path = status.settings.path;
    const PathStatus* hardware = known_status(path);
    remark(hardware != nullptr ? hardware->description : "Starting…");
    if (!status.fallback_reason.empty())
        remark("On the CPU: " + status.fallback_reason, theme::caution);
    if (path != Path::gpu) return;
    if (pane.presenter().copy_reason().empty()) {
        remark("CUDA writes straight into OpenGL's pixel buffer", theme::good);
    } else {
        remark("Frames are copied through the host: " + pane.presenter().copy_reason(),
               theme::caution);
    }
}

void draw_progress(const Viewer& viewer) {
    const SessionStatus& status = viewer.pane.status();
    const Statistics& statistics = status.statistics;
    const uint32_t target = final_samples(viewer.settings);
    const bool counting = status.at_full_size && !status.preparing;
    std::string state =
        counting ? fmt::format("{:.0f} / {} samples", std::floor(statistics.samples), target)
                 : fmt::format("Preview at {} × {}", status.settings.width, status.settings.height);
    if (counting && statistics.finished)
        state = fmt::format("Converged: {:.0f} spp", statistics.samples);
    if (status.preparing) state = "Building…";
    if (viewer.benchmarking()) state = "Paused for the benchmark";
    value_row(state, counting ? duration(statistics.seconds * 1e3) : "", theme::dim);
    const double done = statistics.finished ? 1.0 : statistics.samples / target;
    progress_bar(counting ? static_cast<float>(done) : 0.0f,
                 theme::path_color(status.settings.path));
}

void draw_tabs(Viewer& viewer) {
    ImGui::Dummy({0.0f, scaled(4)});
    ImGui::PushFont(nullptr, theme::small_text_size + 1.0f);
    const auto clicked =
        segmented("Tab", {{"Render"}, {"Scene"}, {"Compare"}, {"Bench"}, {"Export"}},
                  static_cast<size_t>(viewer.tab));
    ImGui::PopFont();
    if (clicked) viewer.tab = static_cast<Tab>(*clicked);

    constexpr std::array tabs{draw_render_tab, draw_scene_tab, draw_compare_tab, draw_benchmark_tab,
                              draw_export_tab};
    const auto tab = static_cast<size_t>(viewer.tab);
    // The scroll bar goes in the margin, so that rows line up with those above either way.
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::SetNextWindowContentSize({width, 0.0f});
    if (ImGui::BeginChild(static_cast<ImGuiID>(tab + 1), {width + scaled(14), 0.0f}))
        tabs[tab](viewer);
    ImGui::EndChild();
}

}  // namespace

std::optional<Path> path_switch(const std::string& name, Path shown) {
    std::vector<Segment> segments;
    for (const Path path : concrete_paths) {
        const PathStatus* status = known_status(path);
        segments.push_back({named(path).label, theme::path_color(path),
                            status != nullptr ? status->description : "",
                            status == nullptr || status->available});
    }
    const auto clicked = segmented(
        name, segments, std::ranges::find(concrete_paths, shown) - concrete_paths.begin());
    return clicked ? std::optional(concrete_paths[*clicked]) : std::nullopt;
}

std::optional<Mode> mode_switch(const std::string& name, Mode shown) {
    const auto clicked = segmented(name, {{named(Mode::trace).label}, {named(Mode::raster).label}},
                                   static_cast<size_t>(shown));
    return clicked ? std::optional(static_cast<Mode>(*clicked)) : std::nullopt;
}

void draw_panel(Viewer& viewer) {
    ImGui::SetNextWindowPos({viewer.picture_size.x, 0.0f});
    ImGui::SetNextWindowSize(
        {ImGui::GetIO().DisplaySize.x - viewer.picture_size.x, viewer.picture_size.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0.0f);
    ImGui::Begin("Panel", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();
    ImGui::PushItemFlag(ImGuiItemFlags_NoTabStop, true);  // Tab hides the panel.
    draw_header(viewer);
    ImGui::Dummy({0.0f, scaled(2)});
    const SessionStatus& status = viewer.pane.status();
    const bool switching = !status.current || status.preparing;
    const Path asked = viewer.settings.path;
    if (const auto path = path_switch(
            "Path", switching && asked != Path::automatic && status.fallback_reason.empty()
                        ? asked
                        : status.settings.path))
        viewer.settings.path = *path;
    if (const auto mode = mode_switch("Mode", viewer.settings.mode)) viewer.set_mode(*mode);
    if (viewer.document) {
        draw_route(viewer.pane);
        draw_progress(viewer);
        draw_tabs(viewer);
    }
    ImGui::PopItemFlag();
    ImGui::End();
}

}  // namespace triptych::window
