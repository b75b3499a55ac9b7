#include <fmt/format.h>

#include <algorithm>

#include "app/window/model/saving.h"
#include "app/window/panels/panels.h"
#include "app/window/panels/widgets.h"
#include "render/bench/path_report.h"
#include "render/session/text.h"

namespace triptych::window {
namespace {

std::string details(const PathRun& run) {
    std::string text =
        fmt::format("{}\n{} frames of {} × {}\n", run.hardware, run.frames, run.width, run.height);
    const auto add = [&](const Timing& timing) {
        text += fmt::format("{}: {}, 95th percentile {}\n", timing.name, duration(timing.median_ms),
                            duration(timing.p95_ms));
    };
    add(run.frame);
    std::ranges::for_each(run.stages, add);
    if (run.seconds_to_target)
        text += fmt::format("About {} to {:.0f}% noise\n", duration(1e3 * *run.seconds_to_target),
                            100 * target_error);
    return text + fmt::format("Built in {}, holding {}\nAgainst the reference: {}",
                              duration(run.build_ms), byte_size(run.memory_bytes),
                              verdict(run.difference));
}

/// Bars are logarithmic: the paths lie orders of magnitude apart.
void draw_mode(const PathReport& report, Mode mode) {
    double fastest = 1.0;
    for (const PathRun& run : report.runs)
        if (run.mode == mode) fastest = std::max(fastest, run.speed_up.value_or(1.0));
    heading(named(mode).label);
    for (const PathRun& run : report.runs) {
        if (run.mode != mode) continue;
        const double share = std::log1p(run.speed_up.value_or(0.0)) / std::log1p(fastest);
        bar_row(run_label(run), run.speed_up ? speed_up_text(*run.speed_up) + "×" : "withheld",
                static_cast<float>(share), theme::path_color(run.path));
        tooltip(details(run));
        const std::string job =
            run.reduced ? fmt::format(" (smaller job: {} × {})", run.width, run.height) : "";
        remark(fmt::format("{}{}  ·  {}{}/s", duration(run.frame.median_ms), job,
                           with_si_prefix(run.primitives_per_second),
                           mode == Mode::trace ? "rays" : "tris"));
        if (!run.difference.agrees) remark("The pictures " + verdict(run.difference), theme::bad);
    }
}

void draw_presenting(const std::vector<PresentRun>& runs) {
    if (runs.empty()) return;
    double slowest = 0.0;
    for (const PresentRun& run : runs) slowest = std::max(slowest, run.timing.median_ms);
    heading("Presenting");
    for (const PresentRun& run : runs) {
        const bool direct = run.timing.name == transfer_name(Transfer::interop);
        bar_row(fmt::format("{} × {}, {}", run.width, run.height, run.timing.name),
                duration(run.timing.median_ms), static_cast<float>(run.timing.median_ms / slowest),
                direct ? theme::good : theme::dim);
    }
}

}  // namespace

void draw_benchmark_tab(Viewer& viewer) {
    if (bool on = viewer.benchmarking(); switch_row("Run the benchmark", on))
        viewer.toggle_benchmark();
    if (!viewer.report) {
        return remark(
            "Times every path in both modes along one sweep of this view. A speed-up is "
            "shown only if the picture agrees with the reference path's.");
    }
    const PathReport& report = *viewer.report;
    remark(fmt::format(
        "Speed-ups over the reference path, and median frames of {} × {}. Point at a bar for more.",
        report.settings.width, report.settings.height));
    for (const Named<Mode>& mode : names_of<Mode>)
        if (std::ranges::count(report.runs, mode.value, &PathRun::mode) > 0)
            draw_mode(report, mode.value);
    draw_presenting(report.presenting);
    for (const std::string& note : report.notes) remark(note, theme::caution);
    ImGui::Dummy({0.0f, theme::scaled(2)});
    if (button("Save as JSON and CSV", 1.0f)) save_report(viewer);
}

}  // namespace triptych::window
