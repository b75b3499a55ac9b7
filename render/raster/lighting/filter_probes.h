#pragma once

#include "kernels/raster/lighting/light_volume.h"
#include "render/raster/lighting/voxels.h"

namespace triptych::raster {

/// Smooths freshly baked probes, which hides the finite number of directions, and gives the cells
/// near geometry that have no light of their own a faint copy of their neighbours'.
void filter_probes(const Voxels& voxels, float open_sky, std::vector<Probe>& probes);

}  // namespace triptych::raster
