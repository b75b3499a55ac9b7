#include "kernels/bvh/trace_rays.h"

#include "kernels/bvh/trace_kernel.cuh"

namespace triptych::bvh {
namespace {

constexpr WarpPolicy coherent{
    .refill_at = 32, .start_triangles_at = 1, .more_triangles_at = 1, .chunk = 32};
constexpr WarpPolicy incoherent{};

template <uint32_t Features, class Result>
void launch(const BvhView& bvh, const SceneView& scene, RayQueue queue, RayKind kind,
            Result* results, cudaStream_t stream) {
    const auto kernel = trace_kernel < Features, 8, Features & instanced ? 5 : 8, Result > ;
    static const uint32_t blocks = cuda::resident_blocks(kernel, trace_block_size);
    const WarpPolicy policy = kind == RayKind::scattered ? incoherent : coherent;
    kernel<<<blocks, trace_block_size, 0, stream>>>(bvh, scene, queue, kind, policy, results);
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
