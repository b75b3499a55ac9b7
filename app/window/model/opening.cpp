#include "app/window/model/opening.h"

#include <algorithm>

#include "app/window/model/saving.h"
#include "render/core/files.h"
#include "render/session/posing.h"
#include "scenes/builtin.h"

namespace triptych::window {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& file, std::initializer_list<std::string_view> extensions) {
    return std::ranges::find(extensions, extension_of(file)) != extensions.end();
}

bool is_display_picture(const fs::path& file) {
    return has_extension(file, {".png", ".jpg", ".jpeg", ".webp", ".tga"});
}

bool is_another_scene(const fs::path& source, const fs::path& open) {
    std::error_code missing;
    if (fs::exists(source, missing)) return !fs::equivalent(source, open, missing);
    const std::string name = source.string();
    return source != open &&
           std::ranges::count(builtin_scene_names, name.substr(0, name.find(':'))) > 0;
}

std::string loading_label(const fs::path& file) {
    return "Opening " + printable(file.filename().string());
}

/// The window decides the size, whatever the settings were made for.
void take_settings(Viewer& viewer, Settings settings) {
    settings.width = viewer.settings.width;
    settings.height = viewer.settings.height;
    viewer.settings = settings;
}

void take_scene(Viewer& viewer, const fs::path& source, const LoadedScene& loaded) {
    viewer.document.emplace(source, loaded);
    viewer.tasks.cancel(TaskKind::pick);
    viewer.tasks.cancel(TaskKind::list_path);
    viewer.selection.reset();
    viewer.measured.clear();
    viewer.pixel_path.reset();
    viewer.path_lister.reset();
    viewer.preferences.note_opened(source);
    viewer.window.set_title(printable(loaded.scene->name) + " – Triptych");
    find_saved_views(viewer);
    if (const size_t count = loaded.report.warnings.size(); count > 0) {
        viewer.notices.tell(count == 1 ? loaded.report.warnings.front()
                                       : std::to_string(count) + " warnings: see the Scene tab");
    }
}

void open_scene(Viewer& viewer, const fs::path& source) {
    viewer.tasks.start(
        TaskKind::load, loading_label(source), [&viewer, source](Progress& progress) {
            return [&viewer, source, loaded = load_scene(source, {.progress = &progress})] {
                Settings& settings = viewer.settings;
                settings.pose = {};
                settings.up = loaded.scene->up;
                settings.camera = default_camera(*loaded.scene, settings.up,
                                                 1.0 * settings.width / settings.height);
                take_scene(viewer, source, loaded);
            };
        });
}

/// A view brings its own scene along if that can be found, and otherwise applies to the open one.
void open_view(Viewer& viewer, const fs::path& file) {
    const fs::path open = viewer.document ? viewer.document->source() : fs::path();
    const auto scene = viewer.document ? viewer.document->scene() : nullptr;
    const auto work = [&viewer, file, open, scene](Progress& progress) -> Tasks::Completion {
        const SavedView view = read_view(file);
        if (!scene || is_another_scene(view.scene, open))
            return [&viewer, opened = load_view(view, progress)] { adopt(viewer, opened); };
        const Settings settings = choose_settings(*scene, read_view(file, open).choices);
        check_environment(settings.environment);
        return [&viewer, settings] { take_settings(viewer, settings); };
    };
    viewer.tasks.start(TaskKind::load, loading_label(file), work);
}

/// One that Triptych wrote stands for its view; any other is an environment map.
void open_picture(Viewer& viewer, const fs::path& file) {
    const auto work = [&viewer, file](Progress&) -> Tasks::Completion {
        if (carries_view(file)) return [&viewer, file] { open_view(viewer, file); };
        const std::string warning =
            check_environment({.kind = EnvironmentKind::file, .file = file});
        return [&viewer, file, warning] {
            if (!warning.empty()) viewer.notices.tell(printable(warning));
            viewer.settings.environment.kind = EnvironmentKind::file;
            viewer.settings.environment.file = file;
            viewer.preferences.note_opened(file);
        };
    };
    viewer.tasks.start(TaskKind::picture, loading_label(file), work);
}

}  // namespace

void open_file(Viewer& viewer, const fs::path& file) {
    if (has_extension(file, {".json"})) {
        open_view(viewer, file);
    } else if (is_display_picture(file) || has_extension(file, {".hdr", ".exr", ".pfm"})) {
        open_picture(viewer, file);
    } else {
        open_scene(viewer, file);
    }
}

void open_dropped(Viewer& viewer, std::vector<fs::path> files) {
    const auto is_companion = [](const fs::path& file) {
        std::error_code unreadable;
        return is_display_picture(file) || has_extension(file, {".mtl", ".bin", ".txt", ".md"}) ||
               fs::is_directory(file, unreadable);
    };
    if (!std::ranges::all_of(files, is_companion)) std::erase_if(files, is_companion);
    for (const fs::path& file : files) open_file(viewer, file);
}

void reload(Viewer& viewer) {
    if (!viewer.document) return;
    const fs::path source = viewer.document->source();
    viewer.tasks.start(
        TaskKind::load, loading_label(source), [&viewer, source](Progress& progress) {
            return [&viewer, source, loaded = load_scene(source, {.progress = &progress})] {
                take_scene(viewer, source, loaded);
                viewer.notices.tell("Reloaded " + printable(source.filename().string()));
            };
        });
}

Opened load_view(const SavedView& view, Progress& progress) {
    Opened opened{view.scene, load_scene(view.scene, {.progress = &progress})};
    const auto posed = posed_scene(opened.loaded, with_choices({}, view.choices).pose);
    opened.settings = choose_settings(*posed, view.choices);
    check_environment(opened.settings.environment);
    return opened;
}

void adopt(Viewer& viewer, const Opened& opened) {
    take_settings(viewer, opened.settings);
    take_scene(viewer, opened.source, opened.loaded);
}

}  // namespace triptych::window
