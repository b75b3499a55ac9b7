#include "app/cli/scene_arguments.h"

#include <future>

#include "app/cli/terminal.h"
#include "render/backend/paths.h"
#include "render/denoise/open_image_denoise.h"
#include "render/session/posing.h"
#include "scenes/builtin.h"

namespace triptych::cli {
namespace {

void say_warnings(const LoadReport& report) {
    constexpr size_t most_shown = 5;
    const std::vector<std::string>& warnings = report.warnings;
    for (size_t i = 0; i < std::min(warnings.size(), most_shown); ++i)
        say("warning: " + warnings[i]);
    if (warnings.size() > most_shown)
        say(fmt::format("{} more warnings; see triptych info", warnings.size() - most_shown));
}

}  // namespace

std::vector<Option> with_scene_options(std::vector<Option> own) {
    own.push_back({"SCENE", "", "A scene file, or showcase (the default), cornell or stress:N"});
    const auto add = [&](Option option) {
        option.group = "Settings";
        own.push_back(std::move(option));
    };
    add({"view", "FILE", "Start from a saved view, or from a picture that Triptych wrote"});
    add({"camera", "NAME|INDEX", "One of the file's cameras"});
    for (const SettingField& field : setting_fields())
        add({field.name, field.value_form, field.help, 0, false, field.value_form.empty()});
    return own;
}

SavedView requested_view(const Arguments& arguments) {
    with_choices({}, arguments);
    SavedView view{.scene = text_option(arguments, "SCENE")};
    if (arguments.contains("SCENE") && view.scene.empty())
        throw UsageError("the scene's name is empty");
    if (arguments.contains("view")) view = read_view(arguments.at("view"), view.scene);
    if (view.scene.empty()) view.scene = builtin_scene_names.front();
    // A view from a machine with a GPU should still open on one without.
    if (text_option(view.choices, "path") == "gpu") view.choices["path"] = "auto";
    view.choices = overlay(view.choices, arguments);
    return view;
}

OpenedScene open_scene(const SavedView& view, Progress& progress) {
    // Starting CUDA takes as long as loading a typical scene, so the two overlap.
    const Settings asked = with_choices({}, view.choices);
    auto choosing = std::async(std::launch::async, choose_path, asked.path);
    auto checking = std::async(std::launch::async, check_environment, asked.environment);
    OpenedScene opened{load_scene(view.scene, {.progress = &progress}), view.scene};
    opened.scene = posed_scene(opened.loaded, asked.pose);
    opened.settings = choose_settings(*opened.scene, view.choices);
    if (const std::string warning = checking.get(); !warning.empty()) say("warning: " + warning);
    const PathChoice choice = choosing.get();
    opened.settings.path = choice.path;
    if (!choice.reason.empty()) say("using the CPU: " + choice.reason);
    if (asked.denoise && asked.mode == Mode::trace && !has_open_image_denoise())
        say("using the quick denoiser: Open Image Denoise 2 is not installed");
    say_warnings(opened.loaded.report);
    return opened;
}

}  // namespace triptych::cli
