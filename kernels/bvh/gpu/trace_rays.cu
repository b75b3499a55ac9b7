#include "kernels/bvh/gpu/trace_rays.h"

#include "kernels/bvh/gpu/box_test.cuh"
#include "kernels/bvh/walk.h"
#include "kernels/cuda/for_each.cuh"

namespace triptych::bvh {
namespace {

using cuda::all_lanes;
using cuda::lane;

constexpr uint32_t block_size = 128;
constexpr uint32_t no_ray = 0xffffffffu;

/// When a warp switches between its three jobs, in lanes.
struct WarpPolicy {
    int refill_at;     ///< Idle lanes that justify setting up new rays.
    int triangles_at;  ///< Waiting lanes that justify a triangle test.
    uint32_t chunk;    ///< Rays reserved with one atomic.
};

/// Neighbouring camera rays are best kept in step; scattered rays have no step to keep.
constexpr WarpPolicy coherent{32, 1, 32};
constexpr WarpPolicy incoherent{5, 8, 64};

/// The rays that a warp has reserved and not yet started.
class WarpSupply {
public:
    __device__ bool exhausted() const { return end_ == no_ray; }

    /// Called by the whole warp. Returns a ray for this lane if it is in `idle` and one is left.
    __device__ uint32_t take(const RayQueue& queue, uint32_t chunk, uint32_t idle) {
        if (next_ == end_ && !exhausted()) reserve(queue, chunk);
        if (exhausted()) return no_ray;
        const uint32_t ray = next_ + cuda::rank_in(idle);
        next_ = min(next_ + __popc(idle), end_);
        return (idle >> lane() & 1) && ray < end_ ? ray : no_ray;
    }

private:
    __device__ void reserve(const RayQueue& queue, uint32_t chunk) {
        next_ = __shfl_sync(all_lanes, lane() == 0 ? atomicAdd(queue.taken, chunk) : 0, 0);
        end_ = min(next_ + chunk, *queue.count);
        const uint32_t ahead = next_ + lane() * (128 / sizeof(Ray));  // A cache line for each lane.
        if (ahead < end_) asm volatile("prefetch.global.L2 [%0];" ::"l"(queue.rays + ahead));
        if (next_ >= end_) next_ = end_ = no_ray;
    }

    uint32_t next_ = 0;
    uint32_t end_ = 0;
};

// Rays and results pass through once, and should not push the tree out of the caches.

__device__ Ray stream_in(const Ray* ray) {
    const auto* words = reinterpret_cast<const float4*>(ray);
    const float4 first = __ldcs(words);
    const float4 second = __ldcs(words + 1);
    return {{first.x, first.y, first.z}, first.w, {second.x, second.y, second.z}, second.w};
}

__device__ void stream_out(Hit* result, const Hit& hit) {
    __stcs(reinterpret_cast<uint4*>(result), bits_as<uint4>(hit));
}

__device__ void stream_out(uint32_t* occluded, const Hit& hit) {
    *occluded = hit.found();
}

/// Persistent warps (Aila and Laine 2009): lanes that finish take new rays, and lanes that reach
/// triangles wait until enough others have, so that most instructions run on most lanes.
template <uint32_t Features, class Result>
__global__ void __launch_bounds__(block_size, Features& instanced ? 5 : 8)
    trace_kernel(const __grid_constant__ BvhView bvh, const __grid_constant__ SceneView scene,
                 RayQueue queue, RayKind kind, WarpPolicy policy, Result* results) {
    Stack stack;
    Walk<Features, DeviceBoxTest> walk;
    walk.stop();
    WarpSupply supply;
    uint32_t ray = no_ray;
    while (true) {
        const bool is_idle = !walk.resume(bvh, stack);
        const uint32_t idle = __ballot_sync(all_lanes, is_idle);
        if (__popc(idle) >= policy.refill_at) {
            if (is_idle && ray != no_ray) stream_out(results + ray, walk.hit());
            const uint32_t fresh = supply.take(queue, policy.chunk, idle);
            if (supply.exhausted() && idle == all_lanes) return;
            if (is_idle) ray = fresh;
            if (fresh != no_ray) walk.start(bvh, stream_in(queue.rays + fresh));
        }

        if (walk.has_nodes() && !walk.has_triangles()) walk.visit_node(bvh, stack);

        // A draining warp cannot gather a full quorum, so a third of its busy lanes will do.
        const int quorum = min(policy.triangles_at, __popc(~idle) / 3 + 1);
        while (__popc(__ballot_sync(all_lanes, walk.has_triangles())) >= quorum) {
            if (walk.has_triangles()) walk.visit_triangle(bvh, scene, kind);
        }
    }
}

template <uint32_t Features, class Result>
void launch(const BvhView& bvh, const SceneView& scene, RayQueue queue, RayKind kind,
            Result* results, cudaStream_t stream) {
    static const uint32_t blocks =
        cuda::resident_blocks(trace_kernel<Features, Result>, block_size);
    const WarpPolicy policy = kind == RayKind::scattered ? incoherent : coherent;
    trace_kernel<Features>
        <<<blocks, block_size, 0, stream>>>(bvh, scene, queue, kind, policy, results);
    cuda::check_launch();
}

template <uint32_t Query, class Result>
void launch_for_scene(const BvhView& bvh, const SceneView& scene, RayQueue queue, RayKind kind,
                      Result* results, cudaStream_t stream) {
    if (bvh.instanced) {
        launch<Query | filtered | instanced>(bvh, scene, queue, kind, results, stream);
    } else if (bvh.has_alpha_tests || (bvh.has_culling && kind != RayKind::scattered)) {
        launch<Query | filtered>(bvh, scene, queue, kind, results, stream);
    } else {
        launch<Query>(bvh, scene, queue, kind, results, stream);
    }
}

}  // namespace

void find_hits(const BvhView& bvh, const SceneView& scene, RayQueue queue, RayKind kind, Hit* hits,
               cudaStream_t stream) {
    launch_for_scene<0>(bvh, scene, queue, kind, hits, stream);
}

void find_occlusion(const BvhView& bvh, const SceneView& scene, RayQueue queue, uint32_t* occluded,
                    cudaStream_t stream) {
    launch_for_scene<any_hit>(bvh, scene, queue, RayKind::scattered, occluded, stream);
}

}  // namespace triptych::bvh
