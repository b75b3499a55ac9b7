#pragma once

#include <cuda_runtime_api.h>

#include "kernels/bvh/wide_bvh.h"
#include "kernels/trace/hit_filter.h"

// The GPU's side of the rays-in, hits-out seam. All pointers are to device memory.

namespace triptych::bvh {

/// The count is on the device, so that one kernel can feed the next without waiting for the host.
struct RayQueue {
    const Ray* rays;
    const uint32_t* count;
    uint32_t* taken;  ///< Scratch; must be zero at the start.
};

/// The nearest hit of each ray. Camera rays are expected in compact groups of 32.
void find_hits(const BvhView& bvh, const SceneView& scene, RayQueue queue, RayKind kind, Hit* hits,
               cudaStream_t stream);

/// One for each ray that something stops, else zero.
void find_occlusion(const BvhView& bvh, const SceneView& scene, RayQueue queue, uint32_t* occluded,
                    cudaStream_t stream);

}  // namespace triptych::bvh
