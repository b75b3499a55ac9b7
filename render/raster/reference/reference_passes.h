#pragma once

#include "kernels/raster/pixel_pass.h"

namespace triptych::raster {

/// One pixel at a time, on the calling thread.
void run_reference(const PixelPass& pass, const Rect& area);

}  // namespace triptych::raster
