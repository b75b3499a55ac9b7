#pragma once

#include "kernels/bvh/build/stages.h"

namespace triptych::bvh {

struct BuildOptions {
    float cut_budget = 0.5f;  ///< At most this many extra leaves per triangle.
    uint32_t reinsertion_rounds = 8;
    float triangle_cost = 0.7f;  ///< Of testing a triangle, against a wide node.
};

struct BuiltTree {
    TreeView view;  ///< Null if there was nothing to hit.
    uint32_t depth = 0;
};

/// One placing of a tree that was built in its mesh's space.
struct TreeInstance {
    Box world_bounds;
    InstanceNode node;
};

/// Builds on the GPU, into `storage`. `bounds` holds the triangles. Returns when the tree is ready.
BuiltTree build_triangle_tree(const TriangleSource& source, const Box& bounds,
                              const BuildOptions& options, cuda::Arena& storage,
                              cudaStream_t stream);

/// The top of a two-level tree. `instances` is on the host.
BuiltTree build_instance_tree(const std::vector<TreeInstance>& instances,
                              const BuildOptions& options, cuda::Arena& storage,
                              cudaStream_t stream);

}  // namespace triptych::bvh
