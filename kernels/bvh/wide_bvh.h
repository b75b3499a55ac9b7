#pragma once

#include <array>

#include "kernels/core/box.h"
#include "kernels/trace/packed_triangle.h"

// The GPU's acceleration structure: an 8-wide tree with quantised boxes (after Ylitie et al.
// 2017).

namespace triptych::bvh {

inline constexpr int node_width = 8;
inline constexpr int max_leaf_triangles = 3;

/// Deeper trees are refused when they are built, so traversal needs no overflow check.
inline constexpr uint32_t max_depth = 64;

/// Eight child boxes on a 255-step grid, in five 16-byte loads. A child's slot number has a bit
/// set for each axis on which it lies towards the upper side, which orders children along any ray.
struct alignas(16) WideNode {
    Vec3 origin;
    /// The grid's steps in x and y as the top halves of two floats. The whole word, with y's bits
    /// as its low digits, is the step in x, which saves a mask.
    uint32_t step_xy;
    uint32_t first_child;     ///< Children that are nodes are adjacent, in slot order.
    uint32_t first_triangle;  ///< So are triangles, in the order of their bits in `contents`.
    /// Bit 8k + s: the leaf in slot s has a (k + 1)th triangle. Bit 24 + s: slot s is a node.
    uint32_t contents;
    float step_z;
    /// Two bytes for each slot: the lower bound and then the upper.
    using AxisBounds = std::array<uint32_t, node_width / 2>;
    std::array<AxisBounds, 3> bounds;

    TRIPTYCH_HOST_DEVICE Vec3 step() const {
        return {bits_as<float>(step_xy), bits_as<float>(step_xy << 16), step_z};
    }
};
static_assert(sizeof(WideNode) == 80);

struct TreeView {
    const WideNode* nodes = nullptr;  ///< The root is the first.
    const PackedTriangle* triangles = nullptr;
};

/// In a two-level tree, this takes the place of a node and leads into a mesh's own tree. It has
/// no contents, which is how traversal tells.
struct alignas(16) InstanceNode {
    TreeView tree;
    uint32_t first_triangle;
    uint32_t unused;
    uint32_t contents = 0;
    uint32_t padding;
    glm::mat3 to_object;
    Vec3 translation;  ///< Subtracted first, so that errors scale with the mesh, not the world.
};
static_assert(sizeof(InstanceNode) == sizeof(WideNode));

struct BvhView {
    TreeView top;
    bool instanced = false;
    bool has_alpha_tests = false;
    bool has_culling = false;
};

/// Sets the grid of a node that spans `whole`, with every slot empty.
TRIPTYCH_HOST_DEVICE inline void start_node(WideNode& node, const Box& whole) {
    // Two steps of margin for rounding, and a step large enough for that to show at the origin.
    const Vec3 magnitude = max_of(glm::abs(whole.lower), glm::abs(whole.upper));
    const Vec3 least = max_of(magnitude * 0x1p-22f,
                              Vec3(max_of(max_component(whole.extent()) * 0x1p-14f, 1e-30f)));
    const Vec3 step = max_of(whole.extent() * (1.0f / 253.0f), least);
    const auto top_half_above = [](float x) { return (bits_as<uint32_t>(x) >> 16) + 1; };
    node.step_xy = top_half_above(step.x) << 16 | top_half_above(step.y);
    node.step_z = step.z;
    node.origin = whole.lower - 0.5f * node.step();
    node.contents = 0;
    node.bounds = {};
}

/// Rounds outward, with a margin for the rounding that traversal's decoding adds.
TRIPTYCH_HOST_DEVICE inline void set_child_box(WideNode& node, int slot, const Box& box) {
    constexpr float margin_steps = 1.0f / 32.0f;
    const Vec3 lower = glm::floor((box.lower - node.origin) / node.step() - margin_steps);
    const Vec3 upper = glm::ceil((box.upper - node.origin) / node.step() + margin_steps);
    for (int axis = 0; axis < 3; ++axis) {
        const auto pair = static_cast<uint32_t>(max_of(lower[axis], 0.0f)) |
                          static_cast<uint32_t>(min_of(upper[axis], 255.0f)) << 8;
        node.bounds[axis][slot / 2] |= pair << slot % 2 * 16;
    }
}

}  // namespace triptych::bvh
