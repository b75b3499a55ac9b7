#pragma once

#include "kernels/cuda/buffer.h"
#include "kernels/denoise/guided_filter.h"
#include "kernels/trace/wavefront.h"

namespace triptych {

/// Denoises the GPU's film for display while it converges. Besides smoothing it, it carries the
/// light of earlier pictures over to the new viewpoint, so a moving camera does not start afresh.
class LiveFilter {
public:
    /// `continues` says that only the camera has changed since the last picture.
    void restart(const GpuTraceJob& job, bool continues, cudaStream_t stream);

    /// Whether this picture builds on an earlier one.
    bool has_history() const { return has_history_; }

    /// Notes what the batch's camera rays hit. Both arrays are by slot.
    void observe(const GpuTraceJob& job, const PathBatch& batch, const Ray* rays, const Hit* hits,
                 cudaStream_t stream);

    /// The filtered film, given `samples` in each pixel. It is valid until the next call.
    FilmView filter(const GpuTraceJob& job, uint32_t samples, cudaStream_t stream);

    size_t bytes() const;

    /// Means over a pixel's samples of what its noise-free parts contribute.
    struct alignas(16) Look {
        Vec3 albedo;
        float padding;
        Vec3 glow;  ///< Emission and background, which bypass the filter.
    };

    struct alignas(16) History {
        Vec3 light;
        float samples;
    };

private:
    struct Picture {
        cuda::Buffer<filter::Spot> spots;
        cuda::Buffer<History> history;
        CameraView camera;
    };

    Picture current_, previous_;
    cuda::Buffer<Look> looks_;
    std::array<cuda::Buffer<filter::Light>, 2> lights_;
    cuda::Buffer<Vec4> filtered_;
    bool has_history_ = false;
    bool was_filtered_ = false;
};

}  // namespace triptych
