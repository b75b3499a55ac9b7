#include "kernels/trace/wavefront.h"

#include "kernels/bvh/gpu/trace_rays.h"
#include "kernels/cuda/for_each.cuh"
#include "kernels/denoise/live_filter.h"
#include "kernels/trace/queues.cuh"
#include "kernels/trace/trace_stage.h"

namespace triptych {
namespace {

void start_paths(const GpuTraceJob& job, const PathBatch& batch, const WavefrontBuffers& buffers,
                 cudaStream_t stream) {
    cuda::for_each(batch.size(), stream, [=] __device__(uint32_t slot) {
        const SlotPlace place = place_of(job, batch, slot);
        buffers.arriving.rays[slot] =
            start_path(job.context.camera, place.pixel.x, place.pixel.y, place.sampler);
        if (slot == 0) buffers.counters->at_depth[0].paths = batch.size();
    });
}

__global__ void add_unshadowed_kernel(WavefrontBuffers buffers, const uint32_t* count) {
    for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < *count;
         i += gridDim.x * blockDim.x) {
        if (buffers.occluded[i]) continue;
        const ShadowLight light = buffers.shadow_lights[i];
        add_light(buffers.samples[light.slot], light.unshadowed);
    }
}

void trace_shadow_rays(const GpuTraceJob& job, const WavefrontBuffers& buffers,
                       DepthCounters* counters, cudaStream_t stream) {
    constexpr uint32_t block_size = 256;
    static const uint32_t blocks = cuda::resident_blocks(add_unshadowed_kernel, block_size);
    const bvh::RayQueue queue{buffers.shadow_rays, &counters->shadow_rays,
                              &counters->shadow_rays_taken};
    bvh::find_occlusion(job.bvh, job.context.scene, queue, buffers.occluded, stream);
    add_unshadowed_kernel<<<blocks, block_size, 0, stream>>>(buffers, queue.count);
    cuda::check_launch();
}

/// In sample order, so that the mean does not depend on the batches.
void add_to_film(const FilmView& film, const PathBatch& batch, const PathSample* samples,
                 cudaStream_t stream) {
    cuda::for_each(batch.pixel_count, stream, [=] __device__(uint32_t index) {
        const glm::uvec2 pixel =
            pixel_in_trace_order(batch.first_pixel + index, film.width, film.height);
        Vec4 mean = film.at(pixel.x, pixel.y);
#pragma unroll 1
        for (uint32_t i = 0; i < batch.sample_count; ++i) {
            const PathSample sample = samples[index * batch.sample_count + i];
            mean = add_to_mean(mean, batch.samples_before + i, {sample.radiance, sample.coverage});
        }
        film.at(pixel.x, pixel.y) = mean;
    });
}

}  // namespace

Wavefront::Wavefront() : buffers_(std::make_unique<WavefrontBuffers>()) {
    constexpr uint32_t paths_per_multiprocessor = 1 << 16;
    full_batch_ = paths_per_multiprocessor * cuda::multiprocessor_count();
}

Wavefront::~Wavefront() = default;

void Wavefront::reserve(uint32_t paths) {
    if (paths <= capacity_) return;
    const uint32_t capacity = std::max(paths, std::min(2 * capacity_, full_batch_));
    capacity_ = 0;
    memory_ = cuda::Arena(size_t{1} << 16);
    const auto allocate = [&]<class T>(T*& array) { array = memory_.allocate<T>(capacity); };
    for (PathQueue* queue : {&buffers_->arriving, &buffers_->leaving}) {
        allocate(queue->rays);
        allocate(queue->throughput_and_pdf);
        allocate(queue->slot_and_medium);
    }
    allocate(buffers_->hits);
    allocate(buffers_->shadow_rays);
    allocate(buffers_->shadow_lights);
    allocate(buffers_->occluded);
    allocate(buffers_->samples);
    buffers_->counters = memory_.allocate<Counters>(1);
    capacity_ = capacity;
}

void Wavefront::trace(const GpuTraceJob& job, PathBatch batch, LiveFilter* filter,
                      cuda::StageTimer& timer, cudaStream_t stream) {
    const bool probing = job.film.aov != Aov::color;
    reserve(probing ? 1 : batch.size());
    WavefrontBuffers buffers = *buffers_;
    timer.begin(camera_rays, stream);
    cuda::fill_bytes(buffers.counters, 1, 0, stream);
    if (probing) {
        launch_probes(job, batch, buffers.counters, stream);
        return timer.end(stream);
    }

    start_paths(job, batch, buffers, stream);
    for (uint32_t depth = 0; depth <= job.context.bounces; ++depth) {
        if (depth == wavefront_depth) {
            timer.begin(path_tails, stream);
            launch_tails(job, batch, buffers, depth, stream);
            break;
        }
        DepthCounters* counters = buffers.counters->at_depth.data() + depth;
        if (depth > 0) timer.begin(bounce_rays, stream);
        bvh::find_hits(job.bvh, job.context.scene,
                       {buffers.arriving.rays, &counters->paths, &counters->paths_taken},
                       depth == 0 ? RayKind::camera : RayKind::scattered, buffers.hits, stream);
        timer.begin(shading, stream);
        if (filter && depth == 0)
            filter->observe(job, batch, buffers.arriving.rays, buffers.hits, stream);
        launch_shading(job, batch, buffers, depth, stream);
        if (depth < job.context.bounces && job.context.lights.can_be_sampled()) {
            timer.begin(shadow_rays, stream);
            trace_shadow_rays(job, buffers, counters + 1, stream);
        }
        std::swap(buffers.arriving, buffers.leaving);
    }
    timer.begin(accumulation, stream);
    add_to_film(job.film, batch, buffers.samples, stream);
    timer.end(stream);
}

uint64_t Wavefront::finish(cudaStream_t stream) {
    const Counters counters = cuda::read_back(buffers_->counters, stream);
    uint64_t rays = counters.other_rays;
    for (const DepthCounters& depth : counters.at_depth) rays += depth.paths + depth.shadow_rays;
    return rays;
}

}  // namespace triptych
