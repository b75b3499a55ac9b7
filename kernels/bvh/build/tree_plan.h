#pragma once

#include <vector>

#include "kernels/core/box.h"
#include "kernels/trace/packed_triangle.h"

namespace triptych::bvh {

/// Which trees to build for a scene: one over all its triangles, or one for each mesh and another
/// over their instances.
struct TreePlan {
    struct Part {
        TriangleSource source;
        Box bounds;
    };

    struct Placement {
        uint32_t part;
        uint32_t first_triangle;  ///< Added to the part's own numbers.
        Affine to_world;          ///< Invertible.
        Box world_bounds;
    };

    std::vector<Part> parts;
    std::vector<Placement> placements;  ///< Empty if the only part is the whole scene.
    bool has_alpha_tests = false;
    bool has_culling = false;
};

}  // namespace triptych::bvh
