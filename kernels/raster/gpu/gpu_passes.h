#pragma once

#include <cuda_runtime_api.h>

#include "kernels/raster/pixel_pass.h"

namespace triptych::raster {

void launch_pass(const PixelPass& pass, const Rect& area, cudaStream_t stream);

}  // namespace triptych::raster
