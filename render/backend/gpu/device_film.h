#pragma once

#include "kernels/cuda/buffer.h"
#include "kernels/film/develop.h"
#include "render/backend/backend.h"

namespace triptych {

/// The film of the GPU path: HostFilm's counterpart.
class DeviceFilm {
public:
    void restart(const Settings& settings, cudaStream_t stream);

    const FilmView& view() const { return view_; }
    size_t bytes() const { return pixels_.bytes() + staging_.bytes(); }

    /// A target in device memory is written by the kernel itself. Waits for `stream`.
    void resolve(const Display& display, PixelTarget target, cudaStream_t stream) {
        resolve(view_, display, target, stream);
    }

    /// The same for another film of this one's size.
    void resolve(const FilmView& film, const Display& display, PixelTarget target,
                 cudaStream_t stream);

    FloatImage read() const;

private:
    cuda::Buffer<Vec4> pixels_;
    cuda::Buffer<Rgba8> staging_;
    cuda::Buffer<Developer> developer_{1};
    FilmView view_;
};

}  // namespace triptych
