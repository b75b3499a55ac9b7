#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "render/core/progress.h"
#include "render/scene/scene.h"

namespace triptych {

struct Model;

inline constexpr uint64_t max_mesh_triangles = 1'000'000'000;
inline constexpr uint64_t max_instances = 20'000'000;

/// What loading found, besides the scene itself. Its text, like every name in the scene, is one
/// line of valid UTF-8 without control characters.
struct LoadReport {
    std::string format;
    uint64_t file_bytes = 0;  ///< Of every file read.
    double seconds = 0.0;
    uint64_t triangles = 0;  ///< As the file has them: every instance, and those of zero area.
    uint64_t lines = 0;
    uint64_t points = 0;
    uint64_t geometry_bytes = 0;  ///< In memory.
    uint64_t texture_bytes = 0;   ///< In memory.
    DVec3 lower{0.0};             ///< Bounds in the file's coordinates.
    DVec3 upper{0.0};
    std::vector<std::string> warnings;    ///< Everything missing, guessed, repaired or ignored.
    std::vector<std::string> notes;       ///< Routine choices, which a faultless file needs too.
    std::vector<std::string> scenes;      ///< Choices for LoadOptions::scene.
    std::vector<std::string> variants;    ///< Choices for LoadOptions::variant.
    std::vector<std::string> animations;  ///< The names of the model's clips.
};

struct LoadedScene {
    std::shared_ptr<const Scene> scene;  ///< Posed as the file stands, without animation.
    LoadReport report;
    std::shared_ptr<const Model> model;  ///< For pose_scene(); null for a built-in scene.
};

struct LoadOptions {
    Progress* progress = nullptr;
    std::string scene;    ///< Name or index of one of the file's scenes; empty for its default.
    std::string variant;  ///< Name or index of a material variant; empty for none.
};

/// Opens a scene file, or a built-in scene by its name (see scenes/builtin.h) if there is no such
/// file. Throws Error, whose one line names the file and the cause, or Cancelled.
LoadedScene load_scene(const std::filesystem::path& source, const LoadOptions& options = {});

}  // namespace triptych
