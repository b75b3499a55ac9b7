#pragma once

#include <algorithm>
#include <string>

#include "kernels/bvh/build/collapser.h"
#include "kernels/bvh/build/presplit.h"
#include "kernels/bvh/build/tree_plan.h"
#include "kernels/core/error.h"

// Builds wide trees: cut triangles into leaves, cluster the leaves into a binary tree, and collapse
// that. The steps run on a `Processor`, which is the GPU, or a plain loop in tests:
//
//   keep<T>(n), scratch<T>(n)   uninitialised arrays, for the tree and for the build
//   copy_in(vector), read(ptr)  data to and from the processor
//   for_each(n, body)           body(0) to body(n - 1) in parallel
//   running_sum(array, n)       an inclusive scan in place
//   cluster(leaves, grid)       a BinaryTree

namespace triptych::bvh {

template <class Processor>
std::span<const BinaryNode> make_leaves(Processor& processor, const TriangleSource& source,
                                        const MortonGrid& grid) {
    // At most, on average. More buys a percent or two, and costs memory.
    constexpr float cuts_per_triangle = 0.5f;
    // Priorities are summed as integers, so that the order of the sum cannot change the tree.
    constexpr float priority_units = 16.0f;

    const uint32_t count = source.count;
    if (count == 0) return {};
    auto* priority_sums = processor.template scratch<uint64_t>(count);
    auto* piece_ends = processor.template scratch<uint32_t>(count);
    processor.for_each(count, [=] TRIPTYCH_HOST_DEVICE(uint32_t i) {
        const Corners corners = source.corners(i);
        piece_ends[i] = has_area(corners) ? 1 : 0;
        priority_sums[i] =
            piece_ends[i] ? static_cast<uint32_t>(cut_priority(grid, corners) * priority_units) : 0;
    });
    processor.running_sum(priority_sums, count);
    processor.for_each(count, [=] TRIPTYCH_HOST_DEVICE(uint32_t i) {
        const auto priority =
            static_cast<float>(priority_sums[i] - (i > 0 ? priority_sums[i - 1] : 0));
        const float mean_priority =
            static_cast<float>(priority_sums[count - 1] + 1) / static_cast<float>(count);
        piece_ends[i] += static_cast<uint32_t>(cuts_per_triangle * priority / mean_priority);
    });
    processor.running_sum(piece_ends, count);

    const uint32_t leaf_count = processor.read(piece_ends + count - 1);
    auto* leaves = processor.template scratch<BinaryNode>(leaf_count);
    processor.for_each(leaf_count, [=] TRIPTYCH_HOST_DEVICE(uint32_t leaf) {
        const uint32_t index =
            first_where(0, count - 1, [=](uint32_t i) { return piece_ends[i] > leaf; });
        const uint32_t first = index > 0 ? piece_ends[index - 1] : 0;
        leaves[leaf] = {
            piece_box(grid, source.corners(index), leaf - first, piece_ends[index] - first),
            no_node, index};
    });
    return {leaves, leaf_count};
}

struct WideTree {
    std::span<WideNode> nodes;
    /// The primitive for each triangle place. For instances, the primitive for each node, or
    /// no_node; an InstanceNode must then be written to each node that has one.
    const uint32_t* primitives = nullptr;
    uint32_t depth = 0;
};

/// Costs go up the binary tree, then the choices come down it, level by level.
template <class Processor>
WideTree collapse(Processor& processor, const BinaryTree& tree, LeafKind kind) {
    const Collapser collapser{tree, processor.template scratch<SubtreeCosts>(tree.leaf_count),
                              kind};
    const uint32_t most_nodes = kind == LeafKind::instance ? tree.node_count() : tree.leaf_count;
    auto* arrivals = processor.template scratch<uint32_t>(tree.leaf_count);
    auto* plans = processor.template scratch<NodePlan>(most_nodes);
    auto* totals = processor.template scratch<PlanTotals>(1);
    processor.for_each(tree.leaf_count, [=] TRIPTYCH_HOST_DEVICE(uint32_t i) {
        arrivals[i] = 0;
        if (i > 0) return;
        plans[0].binary_node = tree.root();
        *totals = {1, 0};
    });
    processor.for_each(tree.leaf_count, [=] TRIPTYCH_HOST_DEVICE(uint32_t leaf) {
        // The second thread to reach a node finds both children done.
        uint32_t node = tree.parents[leaf];
        for (; node != no_node && arrive(arrivals[node - tree.leaf_count]) > 0;
             node = tree.parents[node])
            collapser.compute_costs(node);
    });

    uint32_t planned = 0;
    uint32_t depth = 0;
    for (uint32_t known = 1; planned < known; ++depth) {
        processor.for_each(known - planned, [=] TRIPTYCH_HOST_DEVICE(uint32_t i) {
            collapser.plan_node(planned + i, plans, *totals);
        });
        planned = known;
        known = processor.read(totals).nodes;
    }

    auto* nodes = processor.template keep<WideNode>(planned);
    auto* primitives = processor.template scratch<uint32_t>(most_nodes);
    processor.for_each(planned, [=] TRIPTYCH_HOST_DEVICE(uint32_t i) {
        const bool is_instance = collapser.is_instance(plans[i]);
        if (!is_instance) nodes[i] = collapser.write_node(plans[i], primitives);
        if (kind == LeafKind::instance)
            primitives[i] = is_instance ? tree.nodes[plans[i].binary_node].right : no_node;
    });
    return {{nodes, planned}, primitives, depth};
}

struct BuiltTree {
    TreeView view;  ///< Null if there was nothing to hit.
    uint32_t depth = 0;
};

template <class Processor>
BuiltTree build_part(Processor& processor, const TreePlan::Part& part) {
    const MortonGrid grid = grid_around(part.bounds);
    const std::span<const BinaryNode> leaves = make_leaves(processor, part.source, grid);
    if (leaves.empty()) return {};
    const WideTree tree = collapse(processor, processor.cluster(leaves, grid), LeafKind::triangles);
    auto* triangles = processor.template keep<PackedTriangle>(leaves.size());
    const TriangleSource source = part.source;
    processor.for_each(static_cast<uint32_t>(leaves.size()), [=] TRIPTYCH_HOST_DEVICE(uint32_t i) {
        triangles[i] = source.packed(tree.primitives[i]);
    });
    return {{tree.nodes.data(), triangles}, tree.depth};
}

template <class Processor>
BuiltTree build_top(Processor& processor, std::span<const TreePlan::Placement> placements,
                    std::span<const BuiltTree> parts) {
    std::vector<BinaryNode> leaves;
    std::vector<InstanceNode> instances;
    Box bounds;
    uint32_t deepest = 0;
    for (const TreePlan::Placement& placed : placements) {
        if (!parts[placed.part].view.nodes) continue;
        leaves.push_back({placed.world_bounds, no_node, static_cast<uint32_t>(leaves.size())});
        instances.push_back({.tree = parts[placed.part].view,
                             .first_triangle = placed.first_triangle,
                             .to_object = glm::inverse(glm::dmat3(glm::mat3(placed.to_world))),
                             .translation = placed.to_world[3]});
        bounds.grow(placed.world_bounds);
        deepest = std::max(deepest, parts[placed.part].depth);
    }
    if (leaves.empty()) return {};

    const BinaryTree binary =
        processor.cluster({processor.copy_in(leaves), leaves.size()}, grid_around(bounds));
    const WideTree tree = collapse(processor, binary, LeafKind::instance);
    const InstanceNode* copies = processor.copy_in(instances);
    processor.for_each(static_cast<uint32_t>(tree.nodes.size()),
                       [=] TRIPTYCH_HOST_DEVICE(uint32_t i) {
                           if (tree.primitives[i] != no_node)
                               tree.nodes[i] = bits_as<WideNode>(copies[tree.primitives[i]]);
                       });
    return {{tree.nodes.data(), nullptr}, tree.depth + deepest};
}

/// Calls processor.release_scratch() after each tree. Throws Error for a tree that is too deep.
template <class Processor>
BvhView build_bvh(Processor& processor, const TreePlan& plan) {
    std::vector<BuiltTree> parts;
    for (const TreePlan::Part& part : plan.parts) {
        parts.push_back(build_part(processor, part));
        processor.release_scratch();
    }
    const bool instanced = !plan.placements.empty();
    const BuiltTree top = instanced ? build_top(processor, plan.placements, parts) : parts.front();
    processor.release_scratch();
    if (top.depth > max_depth)
        throw Error("the scene's tree is over " + std::to_string(max_depth) + " levels deep");
    return {top.view, instanced, plan.has_alpha_tests, plan.has_culling};
}

}  // namespace triptych::bvh
