#pragma once

#include "kernels/raster/lighting/light_volume.h"
#include "render/raster/lighting/voxels.h"

namespace triptych::raster {

/// Smooths freshly baked probes, which hides the finite number of directions, and gives the cells
/// near geometry that have no light of their own a faint copy of their neighbours'.
void filter_probes(const Voxels& voxels, float open_sky, std::vector<Probe>& probes);

/// The walls that have open sky next to them. Keeping to one side of any other is not worth the
/// step in brightness that it can leave.
std::vector<uint32_t> outer_walls(const Voxels& voxels, float open_sky,
                                  const std::vector<Probe>& probes);

}  // namespace triptych::raster
