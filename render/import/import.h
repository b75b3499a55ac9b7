#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "render/core/progress.h"
#include "render/scene/scene.h"

namespace triptych {

/// What loading found, besides the scene itself.
struct LoadReport {
    std::string format;
    uint64_t file_bytes = 0;
    double seconds = 0.0;
    uint64_t triangles = 0;  ///< As the file has them: every instance, and those of zero area.
    uint64_t lines = 0;
    uint64_t points = 0;
    DVec3 lower{0.0};  ///< Bounds in the file's coordinates.
    DVec3 upper{0.0};
    std::vector<std::string> warnings;  ///< Everything missing, guessed, repaired or ignored.
};

struct LoadedScene {
    std::shared_ptr<const Scene> scene;
    LoadReport report;
};

struct LoadOptions {
    Progress* progress = nullptr;
};

/// Opens a scene file, or a built-in scene by its name (see scenes/builtin.h) if there is no such
/// file. Throws Error, whose one line names the file and the cause, or Cancelled.
LoadedScene load_scene(const std::filesystem::path& source, const LoadOptions& options = {});

}  // namespace triptych
