#pragma once

#include "kernels/bvh/wide_bvh.h"
#include "kernels/cuda/arena.h"
#include "kernels/cuda/stage_timer.h"
#include "kernels/film/film.h"
#include "kernels/trace/path.h"

namespace triptych {

/// What stays the same for every batch of a picture. All pointers are to device memory.
struct GpuTraceJob {
    TraceContext context;
    bvh::BvhView bvh;
    MaterialSet materials = MaterialSet::basic;
    FilmView film;
    uint32_t first_sample = 0;
    uint32_t sample_count = 1;
    uint32_t sample_rotation = 0;  ///< The same samples are taken, starting this far into them.
};

/// The pixel at a place in the order of tracing: down each column of a strip four rows high, so
/// that 32 in a row are an 8x4 tile.
TRIPTYCH_HOST_DEVICE inline glm::uvec2 pixel_in_trace_order(uint32_t index, uint32_t width,
                                                            uint32_t height) {
    constexpr uint32_t strip_rows = 4;
    const uint32_t top = index / (strip_rows * width) * strip_rows;
    const uint32_t rows = glm::min(height - top, uint32_t{strip_rows});
    const uint32_t within = index - top * width;
    return {within / rows, top + within % rows};
}

/// Some samples of a run of pixels in trace order. A path's slot is its place in the batch, with
/// the samples of one pixel together.
struct PathBatch {
    uint32_t first_pixel;
    uint32_t pixel_count;
    uint32_t samples_before;  ///< That these pixels already hold.
    uint32_t sample_count;

    TRIPTYCH_HOST_DEVICE uint32_t size() const { return pixel_count * sample_count; }
};

struct WavefrontBuffers;
class LiveFilter;

/// The GPU's path loop. Each bounce is a few kernels over queues of the paths still alive (Laine
/// et al. 2013), so traversal keeps its registers few and its lanes full. The few paths that go
/// deep finish in one kernel, which saves hundreds of nearly empty launches.
class Wavefront {
public:
    Wavefront();
    ~Wavefront();

    /// Queues the batch's paths and adds them to the film, or its debug view. `filter`, if
    /// given, is shown what the camera rays hit.
    void trace(const GpuTraceJob& job, PathBatch batch, LiveFilter* filter, cuda::StageTimer& timer,
               cudaStream_t stream);

    /// Waits for the stream, and returns the number of rays in the last batch.
    uint64_t finish(cudaStream_t stream);

    /// The batch size beyond which this GPU gains nothing.
    uint32_t full_batch() const { return full_batch_; }
    size_t bytes() const { return memory_.bytes(); }

private:
    void reserve(uint32_t paths);

    cuda::Arena memory_;
    std::unique_ptr<WavefrontBuffers> buffers_;
    uint32_t capacity_ = 0;
    uint32_t full_batch_ = 0;
};

}  // namespace triptych
