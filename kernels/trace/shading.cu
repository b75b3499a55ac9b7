#include "kernels/cuda/for_each.cuh"
#include "kernels/trace/queues.cuh"

namespace triptych {
namespace {

constexpr uint32_t block_size = 128;

/// Reserves places in both queues for the whole warp with one atomic.
__device__ uint2 enqueue(DepthCounters& counters, const PathStep& step) {
    const uint32_t continuing = __ballot_sync(cuda::all_lanes, step.continues);
    const uint32_t casting = __ballot_sync(cuda::all_lanes, step.casts_shadow_ray);
    unsigned long long first = 0;
    if (cuda::lane() == 0 && (continuing | casting)) {
        const uint2 added{static_cast<uint32_t>(__popc(continuing)),
                          static_cast<uint32_t>(__popc(casting))};
        first = atomicAdd(reinterpret_cast<unsigned long long*>(&counters),
                          bits_as<unsigned long long>(added));
    }
    const auto start = bits_as<uint2>(__shfl_sync(cuda::all_lanes, first, 0));
    return {start.x + cuda::rank_in(continuing), start.y + cuda::rank_in(casting)};
}

template <MaterialSet Set>
__global__ void __launch_bounds__(block_size, Set == MaterialSet::basic ? 5 : 4)
    shade_kernel(const __grid_constant__ GpuTraceJob job, PathBatch batch, WavefrontBuffers buffers,
                 uint32_t depth) {
    const uint32_t count = buffers.counters->at_depth[depth].paths;
    for (uint32_t first = blockIdx.x * block_size; first < count; first += gridDim.x * block_size) {
        const uint32_t index = first + threadIdx.x;
        uint32_t slot = index;
        PathState path;
        PathStep step;
        if (index < count) {
            if (depth > 0) {
                slot = buffers.arriving.slot(index);
                path = buffers.arriving.state(index);
            }
            const Ray ray = buffers.arriving.rays[index];
            const Hit hit = buffers.hits[index];
            step = advance_path<Set>(job.context, place_of(job, batch, slot).sampler, depth, ray,
                                     hit, path);
            if (depth == 0) {
                buffers.samples[slot] = {step.radiance, hit.found() ? 1.0f : 0.0f};
            } else if (step.radiance != Vec3(0.0f)) {
                add_light(buffers.samples[slot], step.radiance);
            }
        }
        const uint2 place = enqueue(buffers.counters->at_depth[depth + 1], step);
        if (step.continues) buffers.leaving.store(place.x, step.next_ray, path, slot);
        if (step.casts_shadow_ray) {
            buffers.shadow_rays[place.y] = step.shadow_ray;
            buffers.shadow_lights[place.y] = {step.unshadowed, slot};
        }
    }
}

template <MaterialSet Set>
void launch(const GpuTraceJob& job, const PathBatch& batch, const WavefrontBuffers& buffers,
            uint32_t depth, cudaStream_t stream) {
    // Several waves of blocks even out their differing work.
    static const uint32_t most_blocks = 8 * cuda::resident_blocks(shade_kernel<Set>, block_size);
    const uint32_t blocks = std::min(divide_rounding_up(batch.size(), block_size), most_blocks);
    shade_kernel<Set><<<blocks, block_size, 0, stream>>>(job, batch, buffers, depth);
    cuda::check_launch();
}

}  // namespace

void launch_shading(const GpuTraceJob& job, const PathBatch& batch, const WavefrontBuffers& buffers,
                    uint32_t depth, cudaStream_t stream) {
    if (job.materials == MaterialSet::basic) {
        launch<MaterialSet::basic>(job, batch, buffers, depth, stream);
    } else {
        launch<MaterialSet::layered>(job, batch, buffers, depth, stream);
    }
}

}  // namespace triptych
