#pragma once

#include <filesystem>

#include "render/image/image_file.h"
#include "render/session/settings/fields.h"

// A saved view is what it takes to render a picture again: JSON in a file of its own, or in the
// metadata of that picture. It names the scene and the environment map by relative paths only.

namespace triptych {

struct SavedView {
    std::filesystem::path scene;  ///< A file or a built-in scene, as load_scene() takes it.
    Choices choices;
};

/// For the metadata of a picture that is going to be written to `picture`.
ImageMetadata view_metadata(const SavedView& view, const std::filesystem::path& picture);

void write_view(const SavedView& view, const std::filesystem::path& file);

/// Whether `file` is a picture that carries a view.
bool carries_view(const std::filesystem::path& file);

/// Reads a .json file or a picture. The files that it names are looked for from its own folder,
/// from that of `scene` if one is given, and from the working folder. Throws Error.
SavedView read_view(const std::filesystem::path& file, const std::filesystem::path& scene = {});

}  // namespace triptych
