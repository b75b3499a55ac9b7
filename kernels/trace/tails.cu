#include "kernels/bvh/gpu/box_test.cuh"
#include "kernels/bvh/walk.h"
#include "kernels/cuda/for_each.cuh"
#include "kernels/trace/queues.cuh"

namespace triptych {
namespace {

constexpr uint32_t block_size = 128;

/// A megakernel: each lane follows one path to its end, then takes another.
template <MaterialSet Set, bool Instanced>
__global__ void __launch_bounds__(block_size, 4)
    tail_kernel(const __grid_constant__ GpuTraceJob job, PathBatch batch, WavefrontBuffers buffers,
                uint32_t first_depth) {
    constexpr uint32_t nearest = bvh::filtered | (Instanced ? bvh::instanced : 0u);
    constexpr uint32_t any = nearest | bvh::any_hit;
    DepthCounters& queue = buffers.counters->at_depth[first_depth];
    const SceneView& scene = job.context.scene;
    bvh::Stack stack;
    uint32_t rays = 0;

    PathState path;
    Ray ray;
    uint32_t slot = 0;
    uint32_t depth = 0;
    for (bool alive = false;; ++depth) {
        if (alive) {
            ++rays;  // A path's first ray was counted in the queue.
        } else {
            const uint32_t index = atomicAdd(&queue.paths_taken, 1);
            if (index >= queue.paths) break;
            path = buffers.arriving.state(index);
            slot = buffers.arriving.slot(index);
            ray = buffers.arriving.rays[index];
            depth = first_depth;
        }
        const Hit hit = bvh::trace_alone<nearest, bvh::DeviceBoxTest>(job.bvh, scene, ray,
                                                                      RayKind::scattered, stack)
                            .hit;
        PathStep step = advance_path<Set>(job.context, place_of(job, batch, slot).sampler, depth,
                                          ray, hit, path);
        if (step.casts_shadow_ray) {
            ++rays;
            const Hit blocker = bvh::trace_alone<any, bvh::DeviceBoxTest>(
                                    job.bvh, scene, step.shadow_ray, RayKind::scattered, stack)
                                    .hit;
            if (!blocker.found()) step.radiance += step.unshadowed;
        }
        if (step.radiance != Vec3(0.0f)) add_light(buffers.samples[slot], step.radiance);
        alive = step.continues;
        ray = step.next_ray;
    }
    if (rays > 0) atomicAdd(&buffers.counters->other_rays, rays);
}

template <MaterialSet Set, bool Instanced>
void launch(const GpuTraceJob& job, const PathBatch& batch, const WavefrontBuffers& buffers,
            uint32_t depth, cudaStream_t stream) {
    static const uint32_t blocks = cuda::resident_blocks(tail_kernel<Set, Instanced>, block_size);
    tail_kernel<Set, Instanced><<<blocks, block_size, 0, stream>>>(job, batch, buffers, depth);
    cuda::check_launch();
}

}  // namespace

void launch_tails(const GpuTraceJob& job, const PathBatch& batch, const WavefrontBuffers& buffers,
                  uint32_t depth, cudaStream_t stream) {
    if (job.bvh.instanced) {
        launch<MaterialSet::layered, true>(job, batch, buffers, depth, stream);
    } else if (job.materials == MaterialSet::layered) {
        launch<MaterialSet::layered, false>(job, batch, buffers, depth, stream);
    } else {
        launch<MaterialSet::basic, false>(job, batch, buffers, depth, stream);
    }
}

}  // namespace triptych
