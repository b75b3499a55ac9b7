// Parallel reinsertion (Meister and Bittner 2018). Every node looks for the place where it would
// save the most surface area, and of the moves that touch the same nodes, the best one is made.

#include "kernels/bvh/build/bottom_up.cuh"
#include "kernels/bvh/build/stages.h"

namespace triptych::bvh {
namespace {

/// A move's gain above the node that it moves, so that the larger claim is the better move.
using Claim = unsigned long long;

struct Move {
    uint32_t target = no_node;  ///< The node that becomes the mover's sibling.
    uint32_t branch = no_node;  ///< The highest ancestor of the target that lacks the mover.
    float gain = 0.0f;
};

/// Branch and bound below `branch`, given what taking the mover out saves above it.
__device__ void search_branch(const BinaryTree& tree, const Box& mover, uint32_t branch,
                              float saved, int& visits_left, Move& best) {
    constexpr int stack_size = 24;
    struct Entry {
        uint32_t node;
        float saved;
    } stack[stack_size];
    const float least_cost = mover.half_area();
    int depth = 0;
    stack[depth++] = {branch, saved};
    while (depth > 0 && visits_left > 0) {
        const Entry entry = stack[--depth];
        if (entry.saved - least_cost <= best.gain) continue;
        --visits_left;
        const BinaryNode node = tree.nodes[entry.node];
        const float gain = entry.saved - merged(node.box, mover).half_area();
        if (gain > best.gain) best = {entry.node, branch, gain};
        if (node.is_leaf() || depth + 2 > stack_size) continue;
        stack[depth++] = {node.left, gain + node.box.half_area()};
        stack[depth++] = {node.right, gain + node.box.half_area()};
    }
}

__device__ Move find_move(const BinaryTree& tree, uint32_t mover) {
    const uint32_t parent = tree.parents[mover];
    if (parent == no_node || parent == tree.root()) return {};
    const Box box = tree.nodes[mover].box;
    float saved = tree.nodes[parent].box.half_area();
    Move best{.gain = 1e-3f * saved};  // Less would be chasing rounding errors.
    int visits_left = 256;             // Bounds the search where boxes overlap heavily.
    Box without_mover;
    for (uint32_t child = mover; child != tree.root() && visits_left > 0;
         child = tree.parents[child]) {
        const uint32_t branch = tree.sibling(child);
        search_branch(tree, box, branch, saved, visits_left, best);
        without_mover.grow(tree.nodes[branch].box);
        if (child != mover)
            saved += tree.nodes[tree.parents[child]].box.half_area() - without_mover.half_area();
    }
    return best.target == tree.sibling(mover) ? Move{} : best;
}

__device__ Claim claim_of(uint32_t mover, const Move& move) {
    return Claim{bits_as<uint32_t>(move.gain)} << 32 | mover;
}

/// The nodes whose links a move changes.
__device__ std::array<uint32_t, 6> touched_by(const BinaryTree& tree, uint32_t mover,
                                              const Move& move) {
    const uint32_t parent = tree.parents[mover];
    return {mover,       tree.sibling(mover),      parent, tree.parents[parent],
            move.target, tree.parents[move.target]};
}

__device__ bool may_move(const BinaryTree& tree, const Claim* claims, uint32_t mover,
                         const Move& move) {
    for (const uint32_t node : touched_by(tree, mover, move)) {
        if (claims[node] != claim_of(mover, move)) return false;
    }
    // Two subtrees that moved into each other would leave the tree as a cycle.
    for (uint32_t node = move.target; node != move.branch;) {
        node = tree.parents[node];
        if (claims[node] != 0 && static_cast<uint32_t>(claims[node]) == node) return false;
    }
    return true;
}

__device__ void replace_child(const BinaryTree& tree, uint32_t old_child, uint32_t new_child) {
    BinaryNode& parent = tree.nodes[tree.parents[old_child]];
    (parent.left == old_child ? parent.left : parent.right) = new_child;
    tree.parents[new_child] = tree.parents[old_child];
}

/// The mover's parent goes with it, to join it to the target.
__device__ void apply_move(const BinaryTree& tree, uint32_t mover, uint32_t target) {
    const uint32_t parent = tree.parents[mover];
    replace_child(tree, parent, tree.sibling(mover));
    replace_child(tree, target, parent);
    tree.nodes[parent].left = mover;
    tree.nodes[parent].right = target;
    tree.parents[target] = parent;
}

}  // namespace

void reinsert_subtrees(const BinaryTree& tree, uint32_t rounds, BuildContext context) {
    if (rounds == 0) return;
    const uint32_t count = tree.node_count();
    auto* moves = context.scratch.allocate<Move>(count);
    auto* claims = context.scratch.allocate<Claim>(count);
    auto* arrivals = context.scratch.allocate<uint32_t>(tree.leaf_count);
    for (uint32_t round = 0; round < rounds; ++round) {
        cuda::fill_bytes(claims, count, 0, context.stream);
        cuda::for_each(count, context.stream, [=] __device__(uint32_t mover) {
            const Move move = moves[mover] = find_move(tree, mover);
            if (move.target == no_node) return;
            for (const uint32_t node : touched_by(tree, mover, move))
                atomicMax(&claims[node], claim_of(mover, move));
        });
        cuda::for_each(count, context.stream, [=] __device__(uint32_t mover) {
            Move& move = moves[mover];
            if (move.target != no_node && !may_move(tree, claims, mover, move))
                move.target = no_node;
        });
        cuda::for_each(count, context.stream, [=] __device__(uint32_t mover) {
            if (moves[mover].target != no_node) apply_move(tree, mover, moves[mover].target);
        });
        visit_bottom_up(tree, arrivals, context.stream, [=] __device__(uint32_t index) {
            BinaryNode& node = tree.nodes[index];
            node.box = merged(load_fresh(tree.nodes[node.left]).box,
                              load_fresh(tree.nodes[node.right]).box);
        });
    }
}

}  // namespace triptych::bvh
