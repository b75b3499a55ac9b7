#pragma once

#include "kernels/raster/visibility/draw_call.h"
#include "render/raster/meshlets.h"

namespace triptych::raster {

/// The textbook rasteriser: one thread, double precision, no culling. It reads the scene's own
/// triangles, cuts them to the near plane and the guard band, and tests every sample around each
/// piece. From `meshlets` it takes only the numbering of primitives, and their sizes if points.
void draw_reference(const Meshlets& meshlets, const DrawCall& call);

}  // namespace triptych::raster
