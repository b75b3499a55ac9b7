#pragma once

#include "render/backend/backend.h"

namespace triptych {

/// More jittered frames than this change nothing that can be seen.
inline constexpr uint32_t max_raster_frames = 64;

/// `path` is not `automatic`, and can run here.
std::unique_ptr<Backend> make_rasteriser(Path path);

}  // namespace triptych
