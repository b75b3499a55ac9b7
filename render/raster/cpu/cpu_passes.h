#pragma once

#include "kernels/raster/pixel_pass.h"

namespace triptych::raster {

/// In tiles, on the caller's oneTBB arena, with the widest vectors that the processor has.
void run_on_cpu(const PixelPass& pass, const Rect& area);

}  // namespace triptych::raster
