#include "render/backend/gpu/device_film.h"

#include "kernels/film/resolve.h"
#include "render/backend/host_film.h"

namespace triptych {

void DeviceFilm::restart(const Settings& settings, cudaStream_t stream) {
    const FilmView layout = film_layout(settings);
    if (layout.width != view_.width || layout.height != view_.height || layout.aov != view_.aov) {
        const size_t count = size_t{layout.width} * layout.height;
        view_ = {};  // In case the allocation fails.
        pixels_.reserve(count);
        cuda::check(cudaMemsetAsync(pixels_.data(), 0, count * sizeof(Vec4), stream));
    }
    view_ = layout;
    view_.pixels = pixels_.data();
}

void DeviceFilm::resolve(const FilmView& film, const Display& display, PixelTarget target,
                         cudaStream_t stream) {
    check_target(view_, target);
    const size_t count = size_t{view_.width} * view_.height;
    if (target.memory == Memory::device) {
        launch_resolve(film, display, developer_.data(), target.pixels.data(), stream);
    } else {
        staging_.reserve(count);
        launch_resolve(film, display, developer_.data(), staging_.data(), stream);
        cuda::check(cudaMemcpyAsync(target.pixels.data(), staging_.data(), count * sizeof(Rgba8),
                                    cudaMemcpyDeviceToHost, stream));
    }
    cuda::check(cudaStreamSynchronize(stream));
}

FloatImage DeviceFilm::read() const {
    return film_image(view_, pixels_.download());
}

}  // namespace triptych
