#include <fmt/format.h>
#include <implot.h>

#include <algorithm>

#include "app/window/panels/panels.h"
#include "app/window/panels/widgets.h"
#include "render/session/text.h"

namespace triptych::window {
namespace {

constexpr ImU32 present_color = IM_COL32(192, 150, 250, 255);

void plot_line(const char* name, const History& history, ImU32 color) {
    const std::vector<double>& values = history.values();
    ImPlot::SetNextLineStyle(ImColor(color));
    ImPlot::PlotLine(name, values.data(), static_cast<int>(values.size()), 1.0,
                     static_cast<double>(History::length - values.size()));
}

/// The scale is logarithmic, so that a switch to a path a thousand times slower stays in view.
void draw_plot(const Pane& pane, ImU32 color) {
    double lowest = 1.0;
    double highest = 10.0;
    for (const History* history : {&pane.sample_ms(), &pane.present_ms()}) {
        for (const double value : history->values()) {
            lowest = std::min(lowest, std::max(value, 0.01));
            highest = std::max(highest, value);
        }
    }
    ImGui::PushFont(nullptr, theme::small_text_size - 2.0f);
    if (ImPlot::BeginPlot("##frames", {-1.0f, theme::scaled(92)},
                          ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) {
        ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoDecorations,
                          ImPlotAxisFlags_NoTickMarks);
        ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
        ImPlot::SetupAxesLimits(0, History::length - 1, lowest / 1.5, highest * 1.5,
                                ImPlotCond_Always);
        constexpr std::array ticks{0.01, 0.1, 1.0, 10.0, 100.0, 1e3, 1e4};
        constexpr std::array labels{"10 µs", "0.1 ms", "1 ms", "10 ms", "0.1 s", "1 s", "10 s"};
        ImPlot::SetupAxisTicks(ImAxis_Y1, ticks.data(), ticks.size(), labels.data());
        plot_line("present", pane.present_ms(), present_color);
        plot_line("sample", pane.sample_ms(), color);
        ImPlot::EndPlot();
    }
    ImGui::PopFont();
}

}  // namespace

void draw_timings(const Viewer& viewer) {
    const Pane& pane = viewer.pane;
    const Statistics& statistics = pane.status().statistics;
    const Settings& settings = pane.status().settings;
    const ImU32 color = theme::path_color(settings.path);
    const bool traced = settings.mode == Mode::trace;
    const double rate =
        static_cast<double>(statistics.primitives) / std::max(statistics.seconds, 1e-9);

    value_row(traced ? "Rays per second" : "Triangles per second", with_si_prefix(rate));
    value_row(fmt::format("Frame of {} × {}", viewer.settings.width, viewer.settings.height),
              duration(pane.sample_ms().median()), color);
    tooltip("One sample for every pixel");
    value_row("Presenting", duration(pane.present_ms().median()), present_color);
    tooltip(
        "Tone mapping, and bringing the pixels to OpenGL. While rendering goes on, this "
        "includes waiting for the processor.");
    draw_plot(pane, color);

    double total = 0.0;
    for (const StageTime& stage : statistics.stages) total += stage.milliseconds;
    ImGui::PushFont(nullptr, theme::small_text_size);
    for (const StageTime& stage : statistics.stages) {
        bar_row(stage.name, duration(stage.milliseconds),
                static_cast<float>(stage.milliseconds / std::max(total, 1e-9)), color);
    }
    ImGui::PopFont();
    remark(fmt::format("Built in {}  ·  {}  ·  panel {}", duration(statistics.build_milliseconds),
                       byte_size(statistics.memory_bytes), duration(viewer.interface_ms.median())));
}

}  // namespace triptych::window
