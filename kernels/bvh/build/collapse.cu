// Merges binary nodes into wide ones by dynamic programming over the surface-area heuristic
// (Ylitie et al. 2017): costs go up the tree, then the choices come down it, level by level.

#include "kernels/bvh/build/bottom_up.cuh"
#include "kernels/bvh/build/stages.h"

namespace triptych::bvh {
namespace {

struct alignas(16) SubtreeCosts {
    /// The least cost of the subtree as at most i + 1 children of a wide node.
    std::array<float, node_width - 1> in_slots;
    /// Its triangles if, as one child, it is cheaper as a leaf than as a node; otherwise more
    /// than a leaf can hold.
    uint32_t leaf_size;
};

/// Where a wide node comes from, and where its contents go.
struct NodePlan {
    uint32_t binary_node;
    uint32_t first_child;
    uint32_t first_triangle;
};

struct PlanTotals {
    uint32_t nodes;
    uint32_t triangles;
};

using Children = std::array<uint32_t, node_width>;

struct Collapser {
    BinaryTree tree;
    SubtreeCosts* inner_costs;
    LeafKind kind;
    float triangle_cost;

    static constexpr uint32_t not_a_leaf = max_leaf_triangles + 1;

    __device__ SubtreeCosts costs_of(uint32_t node) const {
        if (node >= tree.leaf_count) return load_fresh(inner_costs[node - tree.leaf_count]);
        SubtreeCosts costs{{}, kind == LeafKind::triangles ? 1 : not_a_leaf};
        for (float& cost : costs.in_slots) cost = tree.nodes[node].box.half_area() * triangle_cost;
        return costs;
    }

    struct Division {
        float cost;
        int left_slots;
    };

    __device__ static Division divide(const SubtreeCosts& left, const SubtreeCosts& right,
                                      int slots) {
        Division best{infinity, 1};
        for (int k = 1; k < slots; ++k) {
            const float cost = left.in_slots[k - 1] + right.in_slots[slots - k - 1];
            if (cost < best.cost) best = {cost, k};
        }
        return best;
    }

    __device__ void compute_costs(uint32_t index) const {
        const BinaryNode node = tree.nodes[index];
        const SubtreeCosts left = costs_of(node.left);
        const SubtreeCosts right = costs_of(node.right);
        const uint32_t size = left.leaf_size + right.leaf_size;
        const float as_node = node.box.half_area() + divide(left, right, node_width).cost;
        const float as_leaf =
            size < not_a_leaf ? node.box.half_area() * triangle_cost * size : infinity;
        SubtreeCosts costs{{min_of(as_node, as_leaf)},
                           size < not_a_leaf && as_leaf <= as_node ? size : not_a_leaf};
#pragma unroll
        for (int slots = 2; slots < node_width; ++slots) {
            costs.in_slots[slots - 1] =
                min_of(divide(left, right, slots).cost, costs.in_slots[slots - 2]);
        }
        inner_costs[index - tree.leaf_count] = costs;
    }

    /// The binary nodes that become a wide node's children, followed by no_node.
    __device__ Children choose_children(uint32_t root) const {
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
    __device__ Children children_by_slot(uint32_t root) const {
        const Children children = choose_children(root);
        std::array<Vec3, node_width> offsets;
        uint32_t waiting = 0;
#pragma unroll
        for (int i = 0; i < node_width; ++i) {
            offsets[i] = Vec3(0.0f);
            if (children[i] == no_node) continue;
            offsets[i] = tree.nodes[children[i]].box.centre() - tree.nodes[root].box.centre();
            waiting |= 1u << i;
        }
        Children placed;
        for (uint32_t& child : placed) child = no_node;
        for (uint32_t free_slots = 0xff; waiting != 0;) {
            float best_score = 0.0f;
            int best = -1;
#pragma unroll
            for (int pair = 0; pair < node_width * node_width; ++pair) {
                const int child = pair / node_width;
                const int slot = pair % node_width;
                const Vec3 v = offsets[child];
                const float score =
                    (slot & 1 ? v.x : -v.x) + (slot & 2 ? v.y : -v.y) + (slot & 4 ? v.z : -v.z);
                if ((waiting >> child & free_slots >> slot & 1) &&
                    (best < 0 || score > best_score)) {
                    best_score = score;
                    best = pair;
                }
            }
            placed[best % node_width] = children[best / node_width];
            waiting &= ~(1u << best / node_width);
            free_slots &= ~(1u << best % node_width);
        }
        return placed;
    }

    /// As WideNode::contents.
    __device__ uint32_t contents_of(const Children& children) const {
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

    __device__ bool is_instance(const NodePlan& plan) const {
        return kind == LeafKind::instance && plan.binary_node < tree.leaf_count;
    }

    __device__ void plan_node(uint32_t index, NodePlan* plans, PlanTotals* totals) const {
        NodePlan& plan = plans[index];
        if (is_instance(plan)) return;
        const Children children = children_by_slot(plan.binary_node);
        const uint32_t contents = contents_of(children);
        plan.first_triangle = atomicAdd(&totals->triangles, __popc(contents << 8));
        uint32_t next = plan.first_child = atomicAdd(&totals->nodes, __popc(contents >> 24));
        for (int slot = 0; slot < node_width; ++slot) {
            if (contents >> (24 + slot) & 1) plans[next++].binary_node = children[slot];
        }
    }

    __device__ WideNode write_node(const NodePlan& plan, uint32_t* primitives) const {
        const Children children = children_by_slot(plan.binary_node);
        WideNode node;
        start_node(node, tree.nodes[plan.binary_node].box);
        node.first_child = plan.first_child;
        node.first_triangle = plan.first_triangle;
        node.contents = contents_of(children);
        for (int slot = 0; slot < node_width; ++slot) {
            if (children[slot] == no_node) continue;
            set_child_box(node, slot, tree.nodes[children[slot]].box);
            if (!(node.contents >> slot & 1)) continue;
            std::array<uint32_t, max_leaf_triangles> pending{children[slot]};
            for (int count = 1, bit = slot; count > 0;) {
                const BinaryNode& part = tree.nodes[pending[--count]];
                if (part.is_leaf()) {
                    primitives[plan.first_triangle + __popc(node.contents & ((1u << bit) - 1))] =
                        part.right;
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

}  // namespace

WideTree collapse(const BinaryTree& tree, LeafKind kind, float triangle_cost, cuda::Arena& storage,
                  BuildContext context) {
    cuda::Arena& scratch = context.scratch;
    const Collapser collapser{tree, scratch.allocate<SubtreeCosts>(tree.leaf_count), kind,
                              triangle_cost};
    visit_bottom_up(tree, scratch.allocate<uint32_t>(tree.leaf_count), context.stream,
                    [=] __device__(uint32_t node) { collapser.compute_costs(node); });

    const uint32_t most_nodes = kind == LeafKind::instance ? tree.node_count() : tree.leaf_count;
    auto* plans = scratch.allocate<NodePlan>(most_nodes);
    auto* totals = scratch.allocate<PlanTotals>(1);
    cuda::for_each(1, context.stream, [=] __device__(uint32_t) {
        plans[0].binary_node = tree.root();
        *totals = {1, 0};
    });
    uint32_t planned = 0;
    uint32_t depth = 0;
    for (uint32_t known = 1; planned < known; ++depth) {
        cuda::for_each(known - planned, context.stream, [=] __device__(uint32_t i) {
            collapser.plan_node(planned + i, plans, totals);
        });
        planned = known;
        known = cuda::read_back(totals, context.stream).nodes;
    }

    auto* nodes = storage.allocate<WideNode>(planned);
    auto* primitives = scratch.allocate<uint32_t>(most_nodes);
    cuda::for_each(planned, context.stream, [=] __device__(uint32_t i) {
        const NodePlan plan = plans[i];
        if (!collapser.is_instance(plan)) nodes[i] = collapser.write_node(plan, primitives);
        if (kind == LeafKind::instance)
            primitives[i] =
                collapser.is_instance(plan) ? tree.nodes[plan.binary_node].right : no_node;
    });
    return {{nodes, planned}, primitives, depth};
}

}  // namespace triptych::bvh
