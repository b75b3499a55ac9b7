#pragma once

#include "kernels/trace/wavefront.h"

// What the wavefront's kernels pass to each other.

namespace triptych {

/// Paths that get this deep are finished by the tail kernel. The depth is fixed, since a path
/// must take the same code, and so the same rounding, in a batch of any size.
inline constexpr uint32_t wavefront_depth = 6;

/// The queue lengths at one depth, and how much of each the tracing kernels have taken.
struct alignas(8) DepthCounters {
    uint32_t paths;
    uint32_t shadow_rays;  ///< Cast by the depth before, and counted in the same atomic as `paths`.
    uint32_t paths_taken;
    uint32_t shadow_rays_taken;
};

struct Counters {
    std::array<DepthCounters, wavefront_depth + 1> at_depth;
    unsigned long long other_rays;
};

/// Split by 16 bytes and less, so that a warp's accesses are whole and contiguous.
struct PathQueue {
    Ray* rays;
    float4* throughput_and_pdf;
    uint2* slot_and_medium;

    __device__ PathState state(uint32_t index) const {
        const float4 value = throughput_and_pdf[index];
        return {{value.x, value.y, value.z}, value.w, slot_and_medium[index].y};
    }

    __device__ uint32_t slot(uint32_t index) const { return slot_and_medium[index].x; }

    __device__ void store(uint32_t index, const Ray& ray, const PathState& path,
                          uint32_t slot) const {
        rays[index] = ray;
        throughput_and_pdf[index] = {path.throughput.x, path.throughput.y, path.throughput.z,
                                     path.pdf};
        slot_and_medium[index] = {slot, path.medium};
    }
};

struct alignas(16) ShadowLight {
    Vec3 unshadowed;
    uint32_t slot;
};

/// One path's sum so far.
struct alignas(16) PathSample {
    Vec3 radiance;
    float coverage;
};

/// No other thread has the same sample, so this needs no atomic, and sums repeat exactly.
__device__ inline void add_light(PathSample& sample, Vec3 radiance) {
    const PathSample before = sample;
    sample = {before.radiance + radiance, before.coverage};
}

struct WavefrontBuffers {
    PathQueue arriving, leaving;
    Hit* hits;
    Ray* shadow_rays;
    ShadowLight* shadow_lights;
    uint32_t* occluded;
    PathSample* samples;  ///< By slot.
    Counters* counters;
};

struct SlotPlace {
    glm::uvec2 pixel;
    SobolSampler sampler;
};

__device__ inline SlotPlace place_of(const GpuTraceJob& job, const PathBatch& batch,
                                     uint32_t slot) {
    const uint32_t pixel_index = slot / batch.sample_count;
    const uint32_t taken = batch.samples_before + (slot - pixel_index * batch.sample_count);
    const uint32_t sample = job.first_sample + (taken + job.sample_rotation) % job.sample_count;
    const glm::uvec2 pixel =
        pixel_in_trace_order(batch.first_pixel + pixel_index, job.film.width, job.film.height);
    return {pixel, path_sampler(job.context, pixel.x, pixel.y, sample)};
}

/// Takes every arriving path past its hit, into the leaving and shadow queues.
void launch_shading(const GpuTraceJob& job, const PathBatch& batch, const WavefrontBuffers& buffers,
                    uint32_t depth, cudaStream_t stream);

/// Takes every arriving path, of depth `wavefront_depth`, to its end.
void launch_tails(const GpuTraceJob& job, const PathBatch& batch, const WavefrontBuffers& buffers,
                  uint32_t depth, cudaStream_t stream);

/// Writes a debug view straight to the film.
void launch_probes(const GpuTraceJob& job, const PathBatch& batch, Counters* counters,
                   cudaStream_t stream);

}  // namespace triptych
