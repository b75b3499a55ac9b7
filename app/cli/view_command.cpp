#include "app/cli/scene_arguments.h"
#include "app/cli/terminal.h"
#include "app/cli/window_loader.h"
#include "render/backend/paths.h"
#include "render/session/export/still.h"

namespace triptych::cli {
namespace {

/// A first run on a server should still end with something to look at.
ExitStatus render_instead() {
    constexpr const char* time_limit_seconds = "20";
    const std::string file = std::filesystem::exists("triptych.png")
                                 ? unused_file("triptych", ".png").string()
                                 : "triptych.png";
    say("there is no display, so the showcase scene goes to " + file);
    return render_command().run({{"output", file},
                                 {"spp", std::to_string(Settings().samples)},
                                 {"time", time_limit_seconds}});
}

ExitStatus run(const Arguments& arguments) {
    const WindowOptions options{.view = requested_view(arguments),
                                .interop = text_option(arguments, "interop") != "false",
                                .state_file = text_option(arguments, "state-file")};
    if (!has_display()) {
        if (arguments.empty()) return render_instead();
        throw Error(fmt::format("there is no display to show {} on; use triptych render -o FILE",
                                options.view.scene.string()));
    }
    if (const Path path = with_choices({}, arguments).path; path != Path::automatic)
        choose_path(path);
    window_module().run_viewer(options);
    return ExitStatus::done;
}

}  // namespace

Command view_command() {
    return {"", "Shows a 3D scene, path traced or rasterised, on the GPU or the CPU",
            with_scene_options({
                {.name = "interop",
                 .help = "Let CUDA write into OpenGL's buffer; otherwise copy through the host",
                 .negatable = true},
                {"state-file", "FILE", "Keep FILE up to date with what the window shows, as JSON"},
            }),
            run};
}

}  // namespace triptych::cli
