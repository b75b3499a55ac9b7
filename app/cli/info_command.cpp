#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "render/core/files.h"
#include "render/session/scene_summary.h"

namespace triptych::cli {
namespace {

void print_report(const LoadedScene& loaded) {
    const auto row = [](std::string_view label, std::string_view value) {
        fmt::print("{:<12}{}\n", label, printable(value));
    };
    row("Scene", loaded.scene->name);
    for (const Fact& fact : scene_facts(loaded)) row(fact.label, fact.value);
    const std::vector<NamedCamera>& cameras = loaded.scene->cameras;
    for (size_t i = 0; i < cameras.size(); ++i) row(fmt::format("Camera {}", i), cameras[i].name);
    for (const std::string& note : loaded.report.notes) row("Note", note);
    for (const std::string& warning : loaded.report.warnings) row("Warning", warning);
}

ExitStatus run(const Arguments& arguments) {
    const LoadedScene loaded = [&] {
        ProgressBar bar;
        return load_scene(arguments.at("SCENE"), {.progress = &bar.progress()});
    }();
    if (arguments.contains("json")) {
        fmt::print("{}", scene_json(loaded));
    } else {
        print_report(loaded);
    }
    const bool refused = arguments.contains("strict") && !loaded.report.warnings.empty();
    return refused ? ExitStatus::over_threshold : ExitStatus::done;
}

}  // namespace

Command info_command() {
    return {"info",
            "Says what was loaded, repaired and ignored",
            {{.name = "SCENE", .help = "A scene file or a built-in scene", .required = true},
             {"json", "", "Print the report as JSON"},
             {"strict", "", "Exit with status 3 if there are warnings"}},
            run};
}

}  // namespace triptych::cli
