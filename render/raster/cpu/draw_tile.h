#pragma once

#include <span>

#include "kernels/raster/visibility/draw_call.h"

namespace triptych::raster {

/// A run of meshlets of one instance, with where it lies on the screen.
struct GroupOnScreen {
    ScreenBounds<float> bounds;
    uint32_t instance = 0;
    uint32_t first_meshlet = 0;  ///< Counted within the mesh.
    uint32_t meshlet_count = 0;
};

/// Draws the listed groups, nearest first, into one tile of the target. The tile starts at the
/// corner of a block. Uses the widest vectors that the processor has.
void draw_tile(const DrawCall& call, const Rect& tile, std::span<const GroupOnScreen> groups,
               std::span<const uint32_t> listed);

}  // namespace triptych::raster
