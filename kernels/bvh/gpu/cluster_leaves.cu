// H-PLOC (Benthin et al. 2024). Threads climb the Morton hierarchy from the leaves, and wherever a
// range holds more than 16 clusters, the warp merges mutual nearest neighbours until it does not.

#include "kernels/bvh/gpu/cluster_leaves.h"

#include <cub/device/device_radix_sort.cuh>

#include "kernels/core/sharing.h"
#include "kernels/cuda/for_each.cuh"

namespace triptych::bvh {
namespace {

using cuda::all_lanes;
using cuda::lane;
using cuda::warp_size;

constexpr uint32_t block_size = 128;
constexpr uint32_t kept_clusters = warp_size / 2;
constexpr uint32_t search_radius = 8;

struct Clustering {
    BinaryTree tree;
    const uint64_t* codes;
    uint32_t* clusters;  ///< Each finished range starts with its clusters, padded with no_node.
    uint32_t*
        range_ends;  ///< For each gap between leaves, the far end of the first range to reach it.
    uint32_t* inner_count;
};

/// The leaves [first, last], whose two halves meet just before `middle`.
struct Range {
    uint32_t first, middle, last;
};

struct Cluster {
    Box box;
    uint32_t node;
};

__device__ Box shuffle(const Box& box, uint32_t source) {
    const auto from = [source](Vec3 v) {
        return Vec3(__shfl_sync(all_lanes, v.x, source), __shfl_sync(all_lanes, v.y, source),
                    __shfl_sync(all_lanes, v.z, source));
    };
    return {from(box.lower), from(box.upper)};
}

/// Moves the lanes' clusters to the lowest lanes, in order, and returns how many there are.
__device__ uint32_t compact(Cluster& cluster) {
    const uint32_t present = __ballot_sync(all_lanes, cluster.node != no_node);
    const uint32_t count = __popc(present);
    uint32_t source = 0;  // The lane of the lane()th set bit, by bisection.
    for (uint32_t step = warp_size / 2; step > 0; step /= 2) {
        if (static_cast<uint32_t>(__popc(present & ((1u << (source + step)) - 1))) <= lane())
            source += step;
    }
    cluster = {shuffle(cluster.box, source), __shfl_sync(all_lanes, cluster.node, source)};
    if (lane() >= count) cluster.node = no_node;
    return count;
}

/// The lane whose cluster makes the smallest box with this one. Both lanes of a pair rank it
/// alike, so at least one pair is mutual; equal boxes pair off evenly instead of forming a chain.
__device__ uint32_t nearest_neighbour(const Box& box, uint32_t count) {
    uint32_t best = 0xffffffffu;
    for (uint32_t distance = 1; distance <= search_radius; ++distance) {
        const float area = merged(box, shuffle(box, lane() + distance)).half_area();
        const uint32_t tie_break = (distance - 1) << 6 | (lane() & 1) << 5 | lane();
        const uint32_t rank = lane() + distance < count
                                  ? (bits_as<uint32_t>(area) << 1 & ~0x1ffu) | tie_break
                                  : 0xffffffffu;
        const uint32_t rank_from_below = __shfl_up_sync(all_lanes, rank, distance);
        best = min(best, min(rank, rank_from_below));
    }
    const uint32_t lower_lane = best & 31;
    return lower_lane == lane() ? lane() + (best >> 6 & 7) + 1 : lower_lane;
}

__device__ void merge_range(const Clustering& job, Range range, uint32_t wanted) {
    const uint32_t position =
        lane() < kept_clusters ? range.first + lane() : range.middle + lane() - kept_clusters;
    const bool in_range = lane() < kept_clusters ? position < range.middle : position <= range.last;
    Cluster cluster{{}, in_range ? __ldcg(&job.clusters[position]) : no_node};
    if (cluster.node != no_node) cluster.box = load_fresh(job.tree.nodes[cluster.node]).box;

    for (uint32_t count = compact(cluster); count > wanted; count = compact(cluster)) {
        const uint32_t partner = nearest_neighbour(cluster.box, count);
        const bool mutual = __shfl_sync(all_lanes, partner, partner) == lane() && lane() < count;
        const Cluster other{shuffle(cluster.box, partner),
                            __shfl_sync(all_lanes, cluster.node, partner)};
        const bool creates = mutual && lane() < partner;
        const uint32_t creators = __ballot_sync(all_lanes, creates);
        const uint32_t first_new = __shfl_sync(
            all_lanes, lane() == 0 ? atomicAdd(job.inner_count, __popc(creators)) : 0, 0);
        if (creates) {
            const uint32_t node = job.tree.leaf_count + first_new + cuda::rank_in(creators);
            cluster.box.grow(other.box);
            job.tree.nodes[node] = {cluster.box, cluster.node, other.node};
            job.tree.parents[cluster.node] = node;
            job.tree.parents[other.node] = node;
            cluster.node = node;
        } else if (mutual) {
            cluster.node = no_node;
        }
    }
    if (lane() < wanted) job.clusters[range.first + lane()] = cluster.node;
    __threadfence();
    __syncwarp();
}

/// Whether the gap after leaf `a` is at a lower level of the Morton hierarchy than that after `b`.
__device__ bool is_smaller_gap(const uint64_t* codes, uint32_t a, uint32_t b) {
    const uint64_t gap_a = codes[a] ^ codes[a + 1];
    const uint64_t gap_b = codes[b] ^ codes[b + 1];
    return gap_a != gap_b ? gap_a < gap_b : (a ^ (a + 1)) < (b ^ (b + 1));
}

/// Joins a range to its sibling (Apetrei 2014). False if the sibling is not ready; its thread
/// will carry on instead.
__device__ bool climb(const Clustering& job, Range& range) {
    const bool joins_right =
        range.first == 0 || (range.last + 1 < job.tree.leaf_count &&
                             is_smaller_gap(job.codes, range.last, range.first - 1));
    const uint32_t gap = joins_right ? range.last : range.first - 1;
    const uint32_t far_end =
        atomicExch(&job.range_ends[gap], joins_right ? range.first : range.last);
    if (far_end == no_node) return false;
    range = {joins_right ? range.first : far_end, gap + 1, joins_right ? far_end : range.last};
    return true;
}

__global__ void __launch_bounds__(block_size) cluster_kernel(Clustering job) {
    const uint32_t leaf = blockIdx.x * block_size + threadIdx.x;
    Range range{leaf, leaf, leaf};
    bool climbing = leaf < job.tree.leaf_count;
    while (__any_sync(all_lanes, climbing)) {
        climbing = climbing && climb(job, range);
        const uint32_t size = range.last - range.first + 1;
        const bool at_root = climbing && size == job.tree.leaf_count;
        uint32_t crowded = __ballot_sync(all_lanes, at_root || (climbing && size > kept_clusters));
        if (crowded) __threadfence();
        for (; crowded; crowded &= crowded - 1) {
            const int owner = __ffs(static_cast<int>(crowded)) - 1;
            const auto of_owner = [owner](uint32_t value) {
                return __shfl_sync(all_lanes, value, owner);
            };
            merge_range(job, {of_owner(range.first), of_owner(range.middle), of_owner(range.last)},
                        of_owner(at_root ? 1 : kept_clusters));
        }
        climbing = climbing && !at_root;
    }
}

}  // namespace

BinaryTree cluster_leaves(std::span<const BinaryNode> leaves, const MortonGrid& grid,
                          cuda::Arena& scratch, cudaStream_t stream) {
    const auto count = static_cast<uint32_t>(leaves.size());
    cub::DoubleBuffer<uint64_t> codes(scratch.allocate<uint64_t>(count),
                                      scratch.allocate<uint64_t>(count));
    cub::DoubleBuffer<uint32_t> order(scratch.allocate<uint32_t>(count),
                                      scratch.allocate<uint32_t>(count));
    cuda::for_each(count, stream,
                   [=, keys = codes.Current(), values = order.Current()] __device__(uint32_t i) {
                       keys[i] = grid.code_of(leaves[i].box.centre());
                       values[i] = i;
                   });
    size_t sort_bytes = 0;
    const auto sort = [&](void* storage) {
        cuda::check(cub::DeviceRadixSort::SortPairs(storage, sort_bytes, codes, order, count, 0, 63,
                                                    stream));
    };
    sort(nullptr);
    sort(scratch.allocate<std::byte>(sort_bytes));

    const BinaryTree tree{scratch.allocate<BinaryNode>(2 * size_t{count}),
                          scratch.allocate<uint32_t>(2 * size_t{count}), count};
    // The sort's buffers are free to be reused.
    const Clustering job{tree, codes.Current(), order.Current(), order.Alternate(),
                         scratch.allocate<uint32_t>(1)};
    cuda::for_each(count, stream, [=] __device__(uint32_t i) {
        tree.nodes[i] = leaves[job.clusters[i]];
        job.clusters[i] = i;
        job.range_ends[i] = no_node;
        if (i > 0) return;
        *job.inner_count = 0;
        tree.parents[tree.root()] = no_node;
    });
    if (count > 1)
        cluster_kernel<<<divide_rounding_up(count, block_size), block_size, 0, stream>>>(job);
    cuda::check_launch();
    return tree;
}

}  // namespace triptych::bvh
