#include "render/bench/path_report.h"

#include <fmt/format.h>

#include <set>

#include "render/core/files.h"
#include "render/session/json.h"
#include "render/session/settings/fields.h"
#include "render/session/settings/names.h"
#include "render/session/text.h"

namespace triptych {
namespace {

constexpr int format_version = 1;

const char* primitive_name(Mode mode) {
    return mode == Mode::trace ? "rays" : "triangles";
}

std::string run_text(const PathRun& run) {
    std::string text =
        fmt::format("{:<11}{:>10}{:>10}{:>10}{:>11}{:>13}{:>10}{:>10}  {}\n", run_label(run),
                    run.speed_up ? speed_up_text(*run.speed_up) + "x" : "withheld",
                    duration(run.frame.median_ms), duration(run.frame.p95_ms),
                    with_si_prefix(run.primitives_per_second),
                    run.seconds_to_target ? duration(*run.seconds_to_target * 1e3) : "-",
                    duration(run.build_ms), byte_size(run.memory_bytes),
                    run.path == Path::reference ? "-" : verdict(run.difference));
    for (const Timing& stage : run.stages) {
        text += fmt::format("  {:<19}{:>10}{:>10}\n", stage.name, duration(stage.median_ms),
                            duration(stage.p95_ms));
    }
    if (run.reduced)
        text +=
            fmt::format("  (smaller job: {} frames of {}x{})\n", run.frames, run.width, run.height);
    return text;
}

Json timing_json(const Timing& timing) {
    return {{"name", timing.name}, {"median_ms", timing.median_ms}, {"p95_ms", timing.p95_ms}};
}

Json or_null(std::optional<double> value) {
    return value ? Json(*value) : Json();
}

Json run_json(const PathRun& run) {
    Json stages = Json::array();
    for (const Timing& stage : run.stages) stages.push_back(timing_json(stage));
    return {{"path", named(run.path).name},
            {"mode", named(run.mode).name},
            {"threads", run.threads},
            {"hardware", run.hardware},
            {"width", run.width},
            {"height", run.height},
            {"frames", run.frames},
            {"reduced", run.reduced},
            {"median_ms", run.frame.median_ms},
            {"p95_ms", run.frame.p95_ms},
            {"stages", stages},
            {fmt::format("{}_per_second", primitive_name(run.mode)), run.primitives_per_second},
            {"samples_per_second", run.samples_per_second},
            {"seconds_to_target_error", or_null(run.seconds_to_target)},
            {"build_ms", run.build_ms},
            {"memory_bytes", run.memory_bytes},
            {"agrees", run.difference.agrees},
            {"bias", run.difference.bias},
            {"bias_noise", run.difference.bias_noise},
            {"speed_up", or_null(run.speed_up)}};
}

/// Quoted, and never taken for a formula by a spreadsheet.
std::string csv_text(std::string_view text) {
    std::string cell = text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
    for (const char letter : printable(text)) cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

std::string csv_number(std::optional<double> value) {
    return value ? fmt::format("{:.6g}", *value) : "";
}

}  // namespace

std::string speed_up_text(double factor) {
    return factor < 100.0 ? fmt::format("{:.1f}", factor) : grouped(std::llround(factor));
}

std::string report_text(const PathReport& report) {
    const Settings& settings = report.settings;
    std::string text = fmt::format(
        "{}: {} triangles, loaded in {}; frames of {}x{} at {} spp, {} bounces\n",
        printable(report.scene), grouped(report.triangles), duration(report.load_seconds * 1e3),
        settings.width, settings.height, target_samples(settings), settings.bounces);
    std::set<Path> described;
    for (const PathRun& run : report.runs)
        if (described.insert(run.path).second)
            text += fmt::format("{}: {}\n", named(run.path).label, run.hardware);
    for (const std::string& note : report.notes) text += note + '\n';

    for (const PathRun& run : report.runs) {
        if (run.path == Path::reference) {
            text +=
                fmt::format("\n{:<11}{:>10}{:>10}{:>10}{:>11}{:>13}{:>10}{:>10}  Picture\n",
                            named(run.mode).label, "Speed-up", "Median", "95th",
                            run.mode == Mode::trace ? "Rays/s" : "Tris/s",
                            fmt::format("To {:.0f}% noise", 100 * target_error), "Build", "Memory");
        }
        text += run_text(run);
    }
    if (!report.presenting.empty())
        text += fmt::format("\n{:<21}{:>10}{:>10}\n", "Presenting", "Median", "95th");
    for (const PresentRun& run : report.presenting) {
        text += fmt::format("{:<21}{:>10}{:>10}\n",
                            fmt::format("{}x{} {}", run.width, run.height, run.timing.name),
                            duration(run.timing.median_ms), duration(run.timing.p95_ms));
    }
    return text;
}

std::string report_json(const PathReport& report) {
    Json runs = Json::array();
    for (const PathRun& run : report.runs) runs.push_back(run_json(run));
    Json presenting = Json::array();
    for (const PresentRun& run : report.presenting) {
        presenting.push_back(timing_json(run.timing));
        presenting.back().update({{"width", run.width}, {"height", run.height}});
    }
    Settings settings = report.settings;
    settings.environment.file = settings.environment.file.filename();
    return json_text({{"format", "triptych-bench"},
                      {"version", format_version},
                      {"program", "triptych " TRIPTYCH_VERSION},
                      {"scene", report.scene},
                      {"triangles", report.triangles},
                      {"load_seconds", report.load_seconds},
                      {"target_error", target_error},
                      {"settings", describe(settings)},
                      {"runs", runs},
                      {"presenting", presenting},
                      {"notes", report.notes}});
}

std::string report_csv(const PathReport& report) {
    std::string text =
        "version,scene,mode,path,threads,hardware,width,height,frames,stage,median_ms,p95_ms,"
        "primitives_per_second,seconds_to_target_error,build_ms,memory_bytes,agrees,speed_up\n";
    const auto timing_cells = [](const Timing& timing) {
        return fmt::format("{},{:.6g},{:.6g}", csv_text(timing.name), timing.median_ms,
                           timing.p95_ms);
    };
    const std::string start = fmt::format("{},{}", format_version, csv_text(report.scene));
    for (const PathRun& run : report.runs) {
        const std::string job = fmt::format(
            "{},{},{},{},{},{},{},{}", start, named(run.mode).name, named(run.path).name,
            run.threads, csv_text(run.hardware), run.width, run.height, run.frames);
        text +=
            fmt::format("{},{},{:.6g},{},{:.6g},{},{},{}\n", job, timing_cells(run.frame),
                        run.primitives_per_second, csv_number(run.seconds_to_target), run.build_ms,
                        run.memory_bytes, run.difference.agrees, csv_number(run.speed_up));
        for (const Timing& stage : run.stages)
            text += fmt::format("{},{},,,,,,\n", job, timing_cells(stage));
    }
    for (const PresentRun& run : report.presenting) {
        text += fmt::format("{},present,,,,{},{},,{},,,,,,\n", start, run.width, run.height,
                            timing_cells(run.timing));
    }
    return text;
}

}  // namespace triptych
