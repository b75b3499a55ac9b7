#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "render/backend/backend.h"
#include "render/core/progress.h"

namespace triptych {

/// A picture to render and write.
struct Still {
    std::shared_ptr<const Scene> scene;
    std::filesystem::path scene_source;  ///< For the metadata.
    Settings settings;                   ///< Its path is not `automatic`.
    std::filesystem::path file;
    std::optional<Seconds> time_limit;  ///< Stops at the first whole sample after this.
    bool sixteen_bit = false;           ///< For PNG.
    bool layers = false;                ///< For EXR: also depth, normal, albedo and so on.
};

/// The samples per pixel at which a picture is finished; the rasteriser stops short of many.
uint32_t final_samples(const Settings& settings);

/// Throws Error if the file could not be written, which is better learnt before a long render.
void check_destination(const std::filesystem::path& file);

/// Renders and writes it, with the view that reproduces it. Throws Error or Cancelled.
Statistics render_still(const Still& still, Progress& progress);

/// The backend's film as the window shows it.
ByteImage displayed_picture(Backend& backend, const Settings& settings);

/// `stem`-0001`extension` in the working folder, with the first number that is free.
std::filesystem::path unused_file(const std::string& stem, const std::string& extension,
                                  const std::set<std::filesystem::path>& reserved = {});

}  // namespace triptych
