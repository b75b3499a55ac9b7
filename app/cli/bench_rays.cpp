#include "app/cli/benchmarks.h"
#include "app/cli/terminal.h"
#include "render/bench/bench_scene.h"
#include "render/bench/ray_benchmark.h"

namespace triptych::cli {
namespace {

RayReport measure(const Arguments& arguments) {
    constexpr uint32_t max_grid = 64;
    const uint32_t grid = number_option(arguments, "grid", 1u, 1u, max_grid);
    Arguments sized = arguments;
    sized.try_emplace("size", "3840x2160");
    const SavedView view = requested_view(sized);

    ProgressBar bar;
    const OpenedScene opened = open_scene(view, bar.progress());
    return run_ray_benchmark(*repeat_on_grid(*opened.scene, grid), opened.settings, bar.progress());
}

}  // namespace

ExitStatus bench_rays(const Arguments& arguments) {
    if (arguments.contains("csv")) throw UsageError("--rays prints a table, or JSON with --json");
    const RayReport report = measure(arguments);
    fmt::print("{}", arguments.contains("json") ? report_json(report) : report_text(report));
    for (const RaySetResult& set : report.sets) {
        if (!set.agrees())
            throw Error(fmt::format("{}: the {} rays disagree with the reference path",
                                    report.scene, set.name));
    }
    return ExitStatus::done;
}

}  // namespace triptych::cli
