#pragma once

#include "kernels/raster/lighting/environment_light.h"
#include "kernels/raster/lighting/light_volume.h"
#include "render/raster/lighting/voxels.h"

namespace triptych::raster {

struct BakedProbes {
    std::vector<Probe> probes;  ///< One for each voxel.
    Vec4 open_sky;
};

/// Lets light bounce between the voxels. `environment` is in host memory.
BakedProbes bake_probes(const Voxels& voxels, const BlurredEnvironment& environment,
                        std::span<const Lamp> lamps);

}  // namespace triptych::raster
