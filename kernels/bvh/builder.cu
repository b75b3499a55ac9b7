#include "kernels/bvh/builder.h"

#include "kernels/cuda/for_each.cuh"

namespace triptych::bvh {
namespace {

/// About what the stages allocate in all, so that one allocation usually serves them.
size_t scratch_bytes(size_t leaves) {
    constexpr size_t bytes_per_leaf = 240;
    constexpr size_t max_chunk_bytes = size_t{256} << 20;
    return std::min(leaves * bytes_per_leaf + (size_t{1} << 20), max_chunk_bytes);
}

__device__ PackedTriangle pack_triangle(const TriangleSource& source, uint32_t index) {
    const TriangleRef triangle = source.triangle(index);
    const Material& material = source.scene.materials[triangle.instance->material];
    uint32_t id = index;
    if (material.alpha_mode != AlphaMode::opaque) id |= alpha_tested;
    if (material.culls_back_faces) {
        id |= source.in_world && triangle.instance->mirrored ? culls_counter_clockwise
                                                             : culls_clockwise;
    }
    const Corners p = source.corners(triangle);
    PackedTriangle packed;
    for (int axis = 0; axis < 3; ++axis)
        packed.axes[axis] = {{p.a[axis], p.b[axis], p.c[axis]}, id};
    return packed;
}

WideTree build_over(std::span<const BinaryNode> leaves, const MortonGrid& grid, LeafKind kind,
                    const BuildOptions& options, cuda::Arena& storage, BuildContext context) {
    const BinaryTree tree = cluster_leaves(leaves, grid, context);
    reinsert_subtrees(tree, options.reinsertion_rounds, context);
    return collapse(tree, kind, options.triangle_cost, storage, context);
}

}  // namespace

BuiltTree build_triangle_tree(const TriangleSource& source, const Box& bounds,
                              const BuildOptions& options, cuda::Arena& storage,
                              cudaStream_t stream) {
    cuda::Arena scratch(
        scratch_bytes(static_cast<size_t>(source.count * (1.0 + options.cut_budget))));
    const BuildContext context{scratch, stream};
    const MortonGrid grid = grid_around(bounds);
    const std::span<const BinaryNode> leaves =
        make_leaves(source, grid, options.cut_budget, context);
    if (leaves.empty()) return {};

    const WideTree tree = build_over(leaves, grid, LeafKind::triangles, options, storage, context);
    auto* triangles = storage.allocate<PackedTriangle>(leaves.size());
    cuda::for_each(static_cast<uint32_t>(leaves.size()), stream, [=] __device__(uint32_t i) {
        triangles[i] = pack_triangle(source, tree.primitives[i]);
    });
    cuda::check(cudaStreamSynchronize(stream));
    return {{tree.nodes.data(), triangles}, tree.depth};
}

BuiltTree build_instance_tree(const std::vector<TreeInstance>& instances,
                              const BuildOptions& options, cuda::Arena& storage,
                              cudaStream_t stream) {
    if (instances.empty()) return {};
    cuda::Arena scratch(scratch_bytes(2 * instances.size()));
    std::vector<BinaryNode> leaves;
    Box bounds;
    for (const TreeInstance& instance : instances) {
        leaves.push_back({instance.world_bounds, no_node, static_cast<uint32_t>(leaves.size())});
        bounds.grow(instance.world_bounds);
    }
    const WideTree tree = build_over({scratch(leaves), leaves.size()}, grid_around(bounds),
                                     LeafKind::instance, options, storage, {scratch, stream});
    cuda::for_each(static_cast<uint32_t>(tree.nodes.size()), stream,
                   [=, placed = scratch(instances)] __device__(uint32_t i) {
                       if (tree.primitives[i] != no_node)
                           tree.nodes[i] = bits_as<WideNode>(placed[tree.primitives[i]].node);
                   });
    cuda::check(cudaStreamSynchronize(stream));
    return {{tree.nodes.data(), nullptr}, tree.depth};
}

}  // namespace triptych::bvh
