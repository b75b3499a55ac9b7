#pragma once

#include <cstdint>

namespace triptych::raster {

/// Neither changes the picture.
struct GpuTuning {
    /// Below this many drawn meshlets, occlusion culling costs more than it saves.
    uint32_t occlusion_threshold = 1 << 15;
    uint32_t pixels_per_queued_footprint = 8;
};

}  // namespace triptych::raster
