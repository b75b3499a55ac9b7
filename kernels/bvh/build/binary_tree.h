#pragma once

#include "kernels/core/box.h"

namespace triptych::bvh {

inline constexpr uint32_t no_node = 0xffffffffu;

struct alignas(16) BinaryNode {
    Box box;
    uint32_t left;   ///< no_node for a leaf.
    uint32_t right;  ///< For a leaf, the primitive that it bounds.

    TRIPTYCH_HOST_DEVICE bool is_leaf() const { return left == no_node; }
};

/// The tree that is built before it is collapsed into a wide one. The leaves come
/// first and the root last.
struct BinaryTree {
    BinaryNode* nodes;
    uint32_t* parents;  ///< no_node for the root.
    uint32_t leaf_count;

    TRIPTYCH_HOST_DEVICE uint32_t node_count() const { return 2 * leaf_count - 1; }
    TRIPTYCH_HOST_DEVICE uint32_t root() const { return node_count() - 1; }
};

}  // namespace triptych::bvh
