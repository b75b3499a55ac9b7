#include "app/cli/benchmarks.h"
#include "app/cli/terminal.h"
#include "app/cli/window_loader.h"
#include "render/bench/path_report.h"

namespace triptych::cli {
namespace {

PathReport measure(const Arguments& arguments) {
    const SavedView view = requested_view(arguments);
    PathBenchmark benchmark;
    benchmark.time_per_run =
        Seconds(number_option(arguments, "time", benchmark.time_per_run.count(), 1e-6, 1e9));

    ProgressBar bar;
    const OpenedScene opened = open_scene(view, bar.progress());
    benchmark.scene = opened.scene;
    benchmark.load_seconds = opened.loaded.report.seconds;
    benchmark.settings = opened.settings;
    // A saved view's path, mode and sample count describe one picture, not what to compare.
    if (text_option(arguments, "path", "auto") == "auto") benchmark.settings.path = Path::automatic;
    if (arguments.contains("mode")) benchmark.modes = {opened.settings.mode};
    if (!arguments.contains("spp")) benchmark.settings.samples = 1;
    // The window comes first: if it cannot open, there is no point in waiting for the rest.
    std::vector<PresentRun> presenting;
    if (arguments.contains("present"))
        presenting = window_module().measure_presenting(bar.progress());
    PathReport report = run_path_benchmark(benchmark, bar.progress());
    report.presenting = std::move(presenting);
    return report;
}

}  // namespace

ExitStatus bench_paths(const Arguments& arguments) {
    const bool json = arguments.contains("json");
    const bool csv = arguments.contains("csv");
    if (json && csv) throw UsageError("choose one of --json and --csv");
    const PathReport report = measure(arguments);
    fmt::print("{}", json ? report_json(report) : csv ? report_csv(report) : report_text(report));
    for (const PathRun& run : report.runs) {
        if (run.difference.agrees) continue;
        say(fmt::format("{} ({}) and the reference path {}", run_label(run), named(run.mode).name,
                        verdict(run.difference)));
    }
    return ExitStatus::done;
}

}  // namespace triptych::cli
