#include "render/backend/host_film.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "kernels/core/error.h"
#include "render/backend/host_develop.h"
#include "render/core/large_vector.h"

namespace triptych {

FilmView film_layout(const Settings& settings) {
    const auto fits = [](uint32_t side) { return side >= 1 && side <= max_picture_side; };
    if (!fits(settings.width) || !fits(settings.height)) {
        throw Error(fmt::format("a picture of {}x{} is out of range: each side is 1 to {} pixels",
                                settings.width, settings.height, max_picture_side));
    }
    return {nullptr, settings.width, settings.height, settings.aov, settings.transparent};
}

void check_target(const FilmView& film, PixelTarget target) {
    if (target.pixels.size() < size_t{film.width} * film.height) {
        throw Error("the pixel target is smaller than the picture");
    }
}

FloatImage film_image(const FilmView& layout, std::vector<Vec4> pixels) {
    FloatImage image;
    image.width = layout.width;
    image.height = layout.height;
    image.pixels = std::move(pixels);
    image.pixels.resize(size_t{layout.width} * layout.height);
    if (!layout.has_alpha()) {
        for (Vec4& pixel : image.pixels) pixel.w = 1.0f;
    }
    return image;
}

Developer developer_for(const FilmView& film, const Display& display) {
    if (!needs_meter(film, display)) return make_developer(film, display, {});
    std::array<Vec2, meter_strips> strips;
    std::array<Vec3, meter_zones> zones;
    for (uint32_t i = 0; i < meter_strips; ++i) strips[i] = meter_strip(film, i);
    for (uint32_t i = 0; i < meter_zones; ++i) zones[i] = meter_zone(strips.data(), i);
    return make_developer(film, display, meter_total(zones.data()));
}

void develop(const FilmView& film, const Display& display, PixelTarget target) {
    if (target.memory != Memory::host) throw Error("only the GPU path can write to device memory");
    check_target(film, target);
    const Developer developer = developer_for(film, display);
    tbb::parallel_for(tbb::blocked_range<size_t>(0, size_t{film.width} * film.height, 4096),
                      [&](const auto& range) {
                          develop(developer, {film.pixels + range.begin(), range.size()},
                                  &target.pixels[range.begin()]);
                      });
}

void HostFilm::restart(const Settings& settings) {
    const FilmView layout = film_layout(settings);
    if (layout.width != view_.width || layout.height != view_.height || layout.aov != view_.aov) {
        const size_t count = size_t{layout.width} * layout.height;
        pixels_.clear();
        pixels_.reserve(count);
        prefer_large_pages(pixels_.data(), count * sizeof(Vec4));
        pixels_.resize(count, Vec4(0.0f));
    }
    view_ = layout;
    view_.pixels = pixels_.data();
}

void HostFilm::resolve(const Display& display, PixelTarget target) const {
    develop(view_, display, target);
}

FloatImage HostFilm::read() const {
    return film_image(view_, pixels_);
}

}  // namespace triptych
