#include "app/cli/render_sequence.h"
#include "app/cli/terminal.h"
#include "render/core/files.h"
#include "render/session/export/still.h"
#include "render/session/text.h"

namespace triptych::cli {
namespace {

/// Everything about the output that can be refused before the scene is loaded.
Still requested_output(const Arguments& arguments) {
    Still still{.file = arguments.at("output"),
                .sixteen_bit = arguments.contains("16-bit"),
                .layers = arguments.contains("layers")};
    if (arguments.contains("time"))
        still.time_limit = Seconds(number_option(arguments, "time", 0.0, 1e-6, 1e9));
    check_output_name(still.file);
    if (still.layers && extension_of(still.file) != ".exr")
        throw UsageError("--layers needs an .exr file");
    if (still.sixteen_bit && extension_of(still.file) != ".png")
        throw UsageError("--16-bit needs a .png file");
    check_destination(still.file);
    return still;
}

Statistics render_with_fallback(Still& still, Path requested, Progress& progress) {
    try {
        return render_still(still, progress);
    } catch (const DeviceError& error) {
        if (requested != Path::automatic) throw;
        say(fmt::format("using the CPU: {}", error.what()));
        still.settings.path = Path::cpu;
        return render_still(still, progress);
    }
}

void say_written(const Still& still, const Statistics& statistics) {
    const Settings& settings = still.settings;
    say(fmt::format("wrote {}: {}x{}, {:.0f} spp, {} {} in {}", still.file.string(), settings.width,
                    settings.height, statistics.samples, named(settings.path).name,
                    named(settings.mode).name, duration(statistics.seconds * 1e3)));
}

ExitStatus run(const Arguments& arguments) {
    SavedView view = requested_view(arguments);
    Still first = requested_output(arguments);
    const Sequence sequence(arguments);
    if (first.time_limit && !arguments.contains("spp"))
        view.choices["spp"] = std::to_string(max_samples);

    const OpenedScene opened = open_scene(view, ProgressBar().progress());
    first.scene = opened.scene;
    first.scene_source = opened.source;
    first.settings = opened.settings;
    const Path requested = with_choices({}, view.choices).path;
    for (uint32_t number = sequence.first(); number <= sequence.last(); ++number) {
        Still still = sequence.frame(first, number, opened, view.choices);
        const Statistics statistics =
            render_with_fallback(still, requested, ProgressBar().progress());
        say_written(still, statistics);
    }
    return ExitStatus::done;
}

}  // namespace

Command render_command() {
    std::vector<Option> options{
        {"output", "FILE", ".png or .jpg for display; .exr or .pfm for linear light", 'o', true},
        {"time", "SECONDS", "Stop after this long, or at --spp if that is given too"},
        {"16-bit", "", "PNG: sixteen bits per channel"},
        {"layers", "", "EXR: add depth, normal, albedo, uv, roughness and metalness"}};
    for (const Option& option : Sequence::options()) options.push_back(option);
    return {"render", "Renders a picture to a file, without a window", with_scene_options(options),
            run};
}

}  // namespace triptych::cli
