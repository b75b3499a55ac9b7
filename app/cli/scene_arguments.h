#pragma once

#include "app/cli/command.h"
#include "render/import/import.h"
#include "render/session/export/saved_view.h"

// What the viewer, `render` and `bench` share: a scene, and the settings to show it with.

namespace triptych::cli {

/// A command's own options, then SCENE, --view, --camera and one option for each setting.
std::vector<Option> with_scene_options(std::vector<Option> own);

/// The scene and settings asked for, from --view and then the other options. Nothing is loaded
/// yet, but wrong values are already refused.
SavedView requested_view(const Arguments& arguments);

struct OpenedScene {
    LoadedScene loaded;
    std::filesystem::path source;
    std::shared_ptr<const Scene> scene;  ///< Posed as the settings say.
    Settings settings;                   ///< Its path is settled: never `automatic`.
};

/// Loads the scene and picks the path, and tells the user about warnings and fallbacks.
OpenedScene open_scene(const SavedView& view, Progress& progress);

}  // namespace triptych::cli
