#pragma once

#include "kernels/bvh/build/binary_tree.h"
#include "kernels/bvh/wide_bvh.h"
#include "kernels/core/sharing.h"

// Merges binary nodes into the wide tree of least surface-area cost, by dynamic programming
// (Ylitie et al. 2017).

namespace triptych::bvh {

/// What a binary tree's leaves become.
enum class LeafKind : uint8_t { triangles, instance };

/// Against a wide node. A triangle test is far shorter, but runs on fewer lanes at a time.
inline constexpr float triangle_cost = 1.0f;

struct alignas(16) SubtreeCosts {
    /// The least cost of the subtree as at most i + 1 children of a wide node.
    std::array<float, node_width - 1> in_slots;
    /// Its triangles if, as one child, it is cheaper as a leaf than as a node; otherwise more
    /// than a leaf can hold.
    uint32_t leaf_size;
};

/// Binary nodes, or no_node.
using Children = std::array<uint32_t, node_width>;

/// Where a wide node comes from, and where its contents go.
struct NodePlan {
    uint32_t binary_node;
    Children children;  ///< By slot.
    uint32_t contents;
    uint32_t first_child;
    uint32_t first_triangle;
};

struct PlanTotals {
    uint32_t nodes;
    uint32_t triangles;
};

struct Collapser {
    BinaryTree tree;
    SubtreeCosts* inner_costs;
    LeafKind kind;

    static constexpr uint32_t not_a_leaf = max_leaf_triangles + 1;

    TRIPTYCH_HOST_DEVICE SubtreeCosts costs_of(uint32_t node) const {
        if (node >= tree.leaf_count) return load_fresh(inner_costs[node - tree.leaf_count]);
        SubtreeCosts costs{{}, kind == LeafKind::triangles ? 1 : not_a_leaf};
        for (float& cost : costs.in_slots) cost = tree.nodes[node].box.half_area() * triangle_cost;
        return costs;
    }

    struct Division {
        float cost;
        int left_slots;
    };

    TRIPTYCH_HOST_DEVICE static Division divide(const SubtreeCosts& left, const SubtreeCosts& right,
                                                int slots) {
        Division best{infinity, 1};
        for (int k = 1; k < slots; ++k) {
            const float cost = left.in_slots[k - 1] + right.in_slots[slots - k - 1];
            if (cost < best.cost) best = {cost, k};
        }
        return best;
    }

    TRIPTYCH_HOST_DEVICE void compute_costs(uint32_t index) const {
        const BinaryNode node = tree.nodes[index];
        const SubtreeCosts left = costs_of(node.left);
        const SubtreeCosts right = costs_of(node.right);
        const uint32_t size = left.leaf_size + right.leaf_size;
        const float as_node = node.box.half_area() + divide(left, right, node_width).cost;
        const float as_leaf =
            size < not_a_leaf ? node.box.half_area() * triangle_cost * size : infinity;
        SubtreeCosts costs{{min_of(as_node, as_leaf)},
                           size < not_a_leaf && as_leaf <= as_node ? size : not_a_leaf};
        for (int slots = 2; slots < node_width; ++slots) {
            costs.in_slots[slots - 1] =
                min_of(divide(left, right, slots).cost, costs.in_slots[slots - 2]);
        }
        inner_costs[index - tree.leaf_count] = costs;
    }

    /// The binary nodes that become a wide node's children, followed by no_node.
    TRIPTYCH_HOST_DEVICE Children choose_children(uint32_t root) const {
        Children children;
        std::array<int, node_width> slots{node_width};
        for (uint32_t& child : children) child = no_node;
        children[0] = root;
        for (int i = 0, count = 1; i < count;) {
            const BinaryNode node = tree.nodes[children[i]];
            if (slots[i] > 1 && !node.is_leaf()) {
                const Division best = divide(costs_of(node.left), costs_of(node.right), slots[i]);
                if (children[i] == root || best.cost <= costs_of(children[i]).in_slots[0]) {
                    children[count] = node.right;
                    slots[count++] = slots[i] - best.left_slots;
                    children[i] = node.left;
                    slots[i] = best.left_slots;
                    continue;
                }
            }
            ++i;
        }
        return children;
    }

    /// Greedily gives each child the slot whose corner of the node it lies farthest towards.
    TRIPTYCH_HOST_DEVICE Children children_by_slot(uint32_t root) const {
        const Children children = choose_children(root);
        const Box bounds = tree.nodes[root].box;
        const float scale = 0x1p20f / max_of(max_component(bounds.extent()), 1e-30f);
        // Each pair of a child and a slot is an integer: its score above its own index. One maximum
        // then finds the best pair, with no branch.
        constexpr int pairs = node_width * node_width;
        std::array<int, pairs> ranks{};
        int waiting = 0;
        for (int child = 0; child < node_width; ++child) {
            if (children[child] == no_node) continue;
            ++waiting;
            const glm::ivec3 v((tree.nodes[children[child]].box.centre() - bounds.centre()) *
                               scale);
            for (int slot = 0; slot < node_width; ++slot) {
                const int score =
                    (slot & 1 ? v.x : -v.x) + (slot & 2 ? v.y : -v.y) + (slot & 4 ? v.z : -v.z);
                ranks[child * node_width + slot] =
                    (score + (1 << 22)) * pairs + child * node_width + slot;
            }
        }
        Children placed;
        for (uint32_t& child : placed) child = no_node;
        for (; waiting > 0; --waiting) {
            int best = 0;
            for (const int rank : ranks) best = rank > best ? rank : best;
            placed[best & 007] = children[(best & 070) / node_width];
            for (int& rank : ranks)
                rank = ((rank ^ best) & 007) == 0 || ((rank ^ best) & 070) == 0 ? 0 : rank;
        }
        return placed;
    }

    /// As WideNode::contents.
    TRIPTYCH_HOST_DEVICE uint32_t contents_of(const Children& children) const {
        uint32_t contents = 0;
        for (int slot = 0; slot < node_width; ++slot) {
            if (children[slot] == no_node) continue;
            const uint32_t size = costs_of(children[slot]).leaf_size;
            contents |=
                (size < not_a_leaf ? 0x010101u >> 8 * (max_leaf_triangles - size) : 1u << 24)
                << slot;
        }
        return contents;
    }

    TRIPTYCH_HOST_DEVICE bool is_instance(const NodePlan& plan) const {
        return kind == LeafKind::instance && plan.binary_node < tree.leaf_count;
    }

    TRIPTYCH_HOST_DEVICE void plan_node(uint32_t index, NodePlan* plans, PlanTotals& totals) const {
        if (is_instance(plans[index])) return;
        const uint32_t root = plans[index].binary_node;
        const Children children = children_by_slot(root);
        const uint32_t contents = contents_of(children);
        uint32_t next = atomic_add(totals.nodes, count_set_bits(contents >> 24));
        plans[index] = {root, children, contents, next,
                        atomic_add(totals.triangles, count_set_bits(contents << 8))};
        for (int slot = 0; slot < node_width; ++slot) {
            if (contents >> (24 + slot) & 1) plans[next++].binary_node = children[slot];
        }
    }

    TRIPTYCH_HOST_DEVICE WideNode write_node(const NodePlan& plan, uint32_t* primitives) const {
        const Children& children = plan.children;
        WideNode node;
        start_node(node, tree.nodes[plan.binary_node].box);
        node.first_child = plan.first_child;
        node.first_triangle = plan.first_triangle;
        node.contents = plan.contents;
        for (int slot = 0; slot < node_width; ++slot) {
            if (children[slot] == no_node) continue;
            set_child_box(node, slot, tree.nodes[children[slot]].box);
            if (!(node.contents >> slot & 1)) continue;
            std::array<uint32_t, max_leaf_triangles> pending{children[slot]};
            for (int count = 1, bit = slot; count > 0;) {
                const BinaryNode& part = tree.nodes[pending[--count]];
                if (part.is_leaf()) {
                    primitives[plan.first_triangle +
                               count_set_bits(node.contents & ((1u << bit) - 1))] = part.right;
                    bit += node_width;
                } else {
                    pending[count++] = part.left;
                    pending[count++] = part.right;
                }
            }
        }
        return node;
    }
};

}  // namespace triptych::bvh
