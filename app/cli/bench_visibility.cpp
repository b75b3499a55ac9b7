#include "app/cli/benchmarks.h"
#include "app/cli/terminal.h"
#include "render/bench/bench_scene.h"
#include "render/bench/visibility_benchmark.h"

namespace triptych::cli {
namespace {

VisibilityReport measure(const Arguments& arguments) {
    constexpr uint32_t max_grid = 64;
    const uint32_t grid = number_option(arguments, "grid", 1u, 1u, max_grid);
    const Seconds budget(number_option(arguments, "time", 1.0, 1e-6, 1e9));
    Arguments sized = arguments;
    sized.try_emplace("size", "1920x1080");
    const SavedView view = requested_view(sized);

    ProgressBar bar;
    const OpenedScene opened = open_scene(view, bar.progress());
    const auto& scene = opened.scene;
    Settings settings = opened.settings;
    if (text_option(arguments, "path", "auto") == "auto") settings.path = Path::automatic;
    return run_visibility_benchmark(grid == 1 ? *scene : *repeat_on_grid(*scene, grid), settings,
                                    budget);
}

}  // namespace

ExitStatus bench_visibility(const Arguments& arguments) {
    if (arguments.contains("csv"))
        throw UsageError("--visibility prints a table, or JSON with --json");
    const VisibilityReport report = measure(arguments);
    fmt::print("{}", arguments.contains("json") ? report_json(report) : report_text(report));
    for (const VisibilityResult& result : report.results) {
        if (!result.agrees())
            throw Error(report.scene + ": the picture disagrees with the reference path");
    }
    return ExitStatus::done;
}

}  // namespace triptych::cli
