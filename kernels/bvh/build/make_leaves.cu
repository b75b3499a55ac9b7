#include <cub/device/device_scan.cuh>

#include "kernels/bvh/build/stages.h"
#include "kernels/cuda/for_each.cuh"

namespace triptych::bvh {
namespace {

constexpr float no_area = -1.0f;

/// Priorities are summed as integers, so that the order of the sum cannot change the tree.
constexpr float priority_units = 16.0f;

__global__ void prioritize_kernel(TriangleSource source, MortonGrid grid, float* priorities,
                                  unsigned long long* total) {
    const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
    float priority = no_area;
    if (index < source.count) {
        const Corners p = source.corners(source.triangle(index));
        const bool has_area =
            p.a != p.b && p.b != p.c && p.c != p.a && p.area_normal() != Vec3(0.0f);
        if (has_area && is_finite(p.area_normal()))
            priority = std::floor(cut_priority(grid, p) * priority_units);
        priorities[index] = priority;
    }
    auto sum = static_cast<uint32_t>(max_of(priority, 0.0f));
    for (uint32_t offset = 1; offset < cuda::warp_size; offset *= 2)
        sum += __shfl_xor_sync(cuda::all_lanes, sum, offset);
    if (cuda::lane() == 0) atomicAdd(total, sum);
}

/// The first index whose running total exceeds `value`.
__device__ uint32_t find_owner(const uint32_t* totals, uint32_t count, uint32_t value) {
    uint32_t first = 0;
    for (uint32_t last = count - 1; first < last;) {
        const uint32_t middle = (first + last) / 2;
        if (totals[middle] > value) {
            last = middle;
        } else {
            first = middle + 1;
        }
    }
    return first;
}

}  // namespace

std::span<BinaryNode> make_leaves(const TriangleSource& source, const MortonGrid& grid,
                                  float budget, BuildContext context) {
    const uint32_t count = source.count;
    if (count == 0) return {};
    auto* priorities = context.scratch.allocate<float>(count);
    auto* total = context.scratch.allocate<unsigned long long>(1);
    cuda::fill_bytes(total, 1, 0, context.stream);
    constexpr uint32_t block_size = 256;
    prioritize_kernel<<<divide_rounding_up(count, block_size), block_size, 0, context.stream>>>(
        source, grid, priorities, total);
    cuda::check_launch();

    auto* piece_ends = context.scratch.allocate<uint32_t>(count);
    cuda::for_each(count, context.stream, [=] __device__(uint32_t i) {
        const float cuts_per_priority =
            budget * static_cast<float>(count) / static_cast<float>(*total + 1);
        piece_ends[i] = priorities[i] == no_area
                            ? 0
                            : 1 + static_cast<uint32_t>(priorities[i] * cuts_per_priority);
    });
    size_t scan_bytes = 0;
    cuda::check(
        cub::DeviceScan::InclusiveSum(nullptr, scan_bytes, piece_ends, count, context.stream));
    cuda::check(cub::DeviceScan::InclusiveSum(context.scratch.allocate<std::byte>(scan_bytes),
                                              scan_bytes, piece_ends, count, context.stream));

    const uint32_t leaf_count = cuda::read_back(piece_ends + count - 1, context.stream);
    auto* leaves = context.scratch.allocate<BinaryNode>(leaf_count);
    cuda::for_each(leaf_count, context.stream, [=] __device__(uint32_t leaf) {
        const uint32_t index = find_owner(piece_ends, count, leaf);
        const uint32_t first = index > 0 ? piece_ends[index - 1] : 0;
        const Corners corners = source.corners(source.triangle(index));
        leaves[leaf] = {piece_box(grid, corners, leaf - first, piece_ends[index] - first), no_node,
                        index};
    });
    return {leaves, leaf_count};
}

}  // namespace triptych::bvh
