#pragma once

#include "kernels/bvh/trace_rays.h"
#include "kernels/bvh/walk.cuh"
#include "kernels/cuda/for_each.cuh"

namespace triptych::bvh {

inline constexpr uint32_t trace_block_size = 128;

/// When a warp switches between its three jobs. Each figure is a number of lanes.
struct WarpPolicy {
    int refill_at = 8;           ///< Idle lanes that justify fetching new rays.
    int start_triangles_at = 8;  ///< Waiting lanes that justify a triangle test.
    int more_triangles_at = 8;   ///< And another straight after.
    uint32_t chunk = 128;
};

/// The top of each lane's stack is in shared memory, interleaved so that lanes never conflict.
template <uint32_t SharedDepth>
struct SplitStack {
    NodeGroup* shared;
    LocalStack& deep;

    __device__ void store(uint32_t depth, NodeGroup group) {
        if (depth < SharedDepth) {
            shared[depth * trace_block_size] = group;
        } else {
            deep.store(depth, group);
        }
    }

    __device__ NodeGroup load(uint32_t depth) const {
        return depth < SharedDepth ? shared[depth * trace_block_size] : deep.load(depth);
    }
};

/// Persistent warps (Aila and Laine 2009): lanes that finish take new rays, and lanes that reach
/// triangles wait until enough others have, so that most instructions run on most lanes.
template <uint32_t Features, uint32_t SharedDepth, int MinBlocks, class Result>
__global__ void __launch_bounds__(trace_block_size, MinBlocks)
    trace_kernel(const __grid_constant__ BvhView bvh, const __grid_constant__ SceneView scene,
                 RayQueue queue, RayKind kind, WarpPolicy policy, Result* results) {
    using cuda::all_lanes;
    constexpr uint32_t no_ray = 0xffffffffu;
    __shared__ NodeGroup shared_stacks[SharedDepth * trace_block_size + 1];
    LocalStack deep_stack;
    SplitStack<SharedDepth> stack{shared_stacks + threadIdx.x, deep_stack};

    Walk<Features> walk;
    walk.stop();
    uint32_t ray = no_ray;
    uint32_t next = 0;  // The warp has reserved the rays in [next, end).
    uint32_t end = 0;
    while (true) {
        const uint32_t idle = __ballot_sync(all_lanes, !walk.resume(bvh, stack));
        if (__popc(idle) >= policy.refill_at) {
            const bool is_idle = idle >> cuda::lane() & 1;
            if (is_idle && ray != no_ray) {
                if constexpr ((Features & any_hit) != 0) {
                    results[ray] = walk.hit().found();
                } else {
                    __stcs(reinterpret_cast<uint4*>(results + ray), bits_as<uint4>(walk.hit()));
                }
                ray = no_ray;
            }
            if (next == end && end != no_ray) {
                next = __shfl_sync(all_lanes,
                                   cuda::lane() == 0 ? atomicAdd(queue.taken, policy.chunk) : 0, 0);
                end = min(next + policy.chunk, *queue.count);
                if (next >= end)
                    next = end = no_ray;
                else if (next + 4 * cuda::lane() < end)
                    asm volatile(
                        "prefetch.global.L2 [%0];" ::"l"(queue.rays + next + 4 * cuda::lane()));
            }
            if (end == no_ray) {
                if (idle == all_lanes) return;
            } else {
                if (is_idle && next + cuda::rank_in(idle) < end) {
                    ray = next + cuda::rank_in(idle);
                    const auto* words = reinterpret_cast<const float4*>(queue.rays + ray);
                    const float4 a = __ldcs(words), b = __ldcs(words + 1);
                    walk.start(bvh, {{a.x, a.y, a.z}, a.w, {b.x, b.y, b.z}, b.w});
                }
                next = min(next + __popc(idle), end);
            }
        }

        const bool at_node = walk.has_nodes() && !walk.has_triangles();
        if (at_node) walk.visit_node(bvh, stack);

        int waiting = __popc(__ballot_sync(all_lanes, walk.has_triangles()));
        const int busy = 32 - __popc(idle);
        if (waiting >= policy.start_triangles_at || 3 * waiting > busy) {
            do {
                if (walk.has_triangles()) walk.visit_triangle(bvh, scene, kind);
                waiting = __popc(__ballot_sync(all_lanes, walk.has_triangles()));
            } while (waiting >= policy.more_triangles_at);
        }
    }
}

}  // namespace triptych::bvh
