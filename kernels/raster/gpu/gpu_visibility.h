#pragma once

#include "kernels/cuda/buffer.h"
#include "kernels/raster/gpu/depth_pyramid.h"
#include "kernels/raster/gpu/tuning.h"
#include "kernels/raster/visibility/draw_call.h"

namespace triptych::raster {

/// Up to 64x64 samples of a footprint: four regions, each of which one warp draws.
struct alignas(16) RegionJob {
    uint32_t footprint;
    uint16_t x, y;
    uint32_t id;
    uint32_t cutout_instance;  ///< no_cutout unless alpha has to be tested.
};

inline constexpr uint32_t no_cutout = 0xffffffffu;

struct RegionQueueState {
    static constexpr uint32_t footprint_bits = 24;

    /// Jobs above footprints, so that one atomic reserves both, and once a reservation has not
    /// fitted no later one does.
    unsigned long long reserved;
    unsigned long long job_limit;  ///< Where the first reservation that did not fit began.
};

/// Footprints that are too large for one thread. A warp that finds it full draws them itself.
struct RegionQueue {
    RegionQueueState* state;
    Footprint* footprints;
    RegionJob* jobs;
    uint32_t footprint_capacity;
    uint32_t job_capacity;
};

/// Draws visibility buffers with CUDA. Its memory depends only on the size of the picture.
class GpuVisibility {
public:
    explicit GpuVisibility(GpuTuning tuning = {});

    /// Only queues work: nothing is read back.
    void draw(const DrawCall& call, cudaStream_t stream);

    /// The next picture is drawn without the last one's depths to guide occlusion culling.
    void forget_history() { history_.texels = nullptr; }

    size_t bytes() const;

private:
    RegionQueue reserve_queue(const View& view);
    DepthPyramid build_pyramid(const DrawCall& call, cudaStream_t stream);

    GpuTuning tuning_;
    uint32_t multiprocessors_ = 0;
    cuda::Buffer<RegionQueueState> states_{2};
    cuda::Buffer<Footprint> footprints_;
    cuda::Buffer<RegionJob> jobs_;
    std::array<cuda::Buffer<float>, 2> pyramids_;
    DepthPyramid history_;
};

}  // namespace triptych::raster
