#pragma once

#include "kernels/bvh/build/binary_tree.h"
#include "kernels/bvh/build/presplit.h"
#include "kernels/bvh/wide_bvh.h"
#include "kernels/cuda/arena.h"

// The stages of a build, in order. All pointers are to device memory.

namespace triptych::bvh {

struct BuildContext {
    cuda::Arena& scratch;  ///< Lives until the build ends.
    cudaStream_t stream;
};

/// A run of a scene's triangles, in the world, or those of one instance in its mesh's space.
struct TriangleSource {
    SceneView scene;
    uint32_t first = 0;
    uint32_t count = 0;
    bool in_world = true;

    TRIPTYCH_HOST_DEVICE TriangleRef triangle(uint32_t index) const {
        return triangle_in(scene, first + index);
    }

    TRIPTYCH_HOST_DEVICE Corners corners(const TriangleRef& ref) const {
        if (in_world) return world_corners(ref);
        const Vec3* positions = ref.instance->mesh.positions;
        return {positions[ref.vertices.x], positions[ref.vertices.y], positions[ref.vertices.z]};
    }
};

/// Leaves for the triangles that have an area, with up to `budget` extra for each by cutting.
std::span<BinaryNode> make_leaves(const TriangleSource& source, const MortonGrid& grid,
                                  float budget, BuildContext context);

/// A good binary tree over at least one leaf.
BinaryTree cluster_leaves(std::span<const BinaryNode> leaves, const MortonGrid& grid,
                          BuildContext context);

/// Moves subtrees to where they lower the tree's surface area.
void reinsert_subtrees(const BinaryTree& tree, uint32_t rounds, BuildContext context);

/// What a wide tree's leaves become.
enum class LeafKind : uint8_t { triangles, instance };

struct WideTree {
    std::span<WideNode> nodes;
    /// The primitive for each triangle place. For instances, the primitive for each node, or
    /// no_node; the caller must then write an InstanceNode over each that has one.
    const uint32_t* primitives;
    uint32_t depth;
};

/// The wide tree of least surface-area cost that merging binary nodes can give. Its nodes are
/// allocated from `storage`. `triangle_cost` is relative to that of a wide node.
WideTree collapse(const BinaryTree& tree, LeafKind kind, float triangle_cost, cuda::Arena& storage,
                  BuildContext context);

}  // namespace triptych::bvh
