#pragma once

#include "app/window/model/viewer.h"

// Loading happens in the background. Until it succeeds, the present scene stays.

namespace triptych::window {

/// Opens a scene, an environment map, a saved view or a picture that carries one.
void open_file(Viewer& viewer, const std::filesystem::path& file);

/// A model dropped along with its materials and textures opens as the model alone would.
void open_dropped(Viewer& viewer, std::vector<std::filesystem::path> files);

/// Reads the scene's file again, and keeps the camera.
void reload(Viewer& viewer);

/// A scene with the settings to show it with.
struct Opened {
    std::filesystem::path source;
    LoadedScene loaded;
    Settings settings;
};

/// Any thread may call this. Throws Error if the scene or the environment map cannot be read.
Opened load_view(const SavedView& view, Progress& progress);

void adopt(Viewer& viewer, const Opened& opened);

}  // namespace triptych::window
