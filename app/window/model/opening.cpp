#include "app/window/model/opening.h"

#include <algorithm>

#include "app/window/model/saving.h"
#include "render/core/files.h"

namespace triptych::window {
namespace {

namespace fs = std::filesystem;

bool is_picture(const fs::path& file) {
    constexpr std::array extensions{".hdr", ".exr",  ".pfm",  ".png",
                                    ".jpg", ".jpeg", ".webp", ".tga"};
    return std::ranges::find(extensions, extension_of(file)) != extensions.end();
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
                settings.up = loaded.scene->up;
                settings.camera = default_camera(*loaded.scene, settings.up,
                                                 1.0 * settings.width / settings.height);
                take_scene(viewer, source, loaded);
            };
        });
}

void open_environment(Viewer& viewer, const fs::path& file) {
    viewer.tasks.start(TaskKind::environment, loading_label(file), [&viewer, file](Progress&) {
        check_environment({.kind = EnvironmentKind::file, .file = file});
        return [&viewer, file] {
            viewer.settings.environment.kind = EnvironmentKind::file;
            viewer.settings.environment.file = file;
            viewer.preferences.note_opened(file);
        };
    });
}

/// A view brings its own scene along if that can be found, and otherwise applies to the open one.
void open_view(Viewer& viewer, const fs::path& file) {
    const fs::path open = viewer.document ? viewer.document->source() : fs::path();
    const auto scene = viewer.document ? viewer.document->scene() : nullptr;
    const auto work = [&viewer, file, open, scene](Progress& progress) -> Tasks::Completion {
        const SavedView view = read_view(file);
        std::error_code missing;
        const bool elsewhere =
            view.scene.has_extension()
                ? fs::exists(view.scene) && !fs::equivalent(view.scene, open, missing)
                : !view.scene.empty() && view.scene != open;
        if (elsewhere || !scene)
            return [&viewer, opened = load_view(view, progress)] { adopt(viewer, opened); };
        const Settings settings = choose_settings(*scene, read_view(file, open).choices);
        check_environment(settings.environment);
        return [&viewer, settings] { take_settings(viewer, settings); };
    };
    viewer.tasks.start(TaskKind::load, loading_label(file), work);
}

}  // namespace

void open_file(Viewer& viewer, const fs::path& file) {
    if (extension_of(file) == ".json" || (is_picture(file) && carries_view(file))) {
        open_view(viewer, file);
    } else if (is_picture(file)) {
        open_environment(viewer, file);
    } else {
        open_scene(viewer, file);
    }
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
    opened.settings = choose_settings(*opened.loaded.scene, view.choices);
    check_environment(opened.settings.environment);
    return opened;
}

void adopt(Viewer& viewer, const Opened& opened) {
    take_settings(viewer, opened.settings);
    take_scene(viewer, opened.source, opened.loaded);
}

}  // namespace triptych::window
