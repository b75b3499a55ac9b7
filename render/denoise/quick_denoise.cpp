#include "render/denoise/quick_denoise.h"

#include <tbb/parallel_for.h>

#include "kernels/core/error.h"
#include "kernels/denoise/guided_filter.h"

namespace triptych {

FloatImage quick_denoise(FloatImage picture, const DenoiseGuides& guides, const FloatImage& depth,
                         const CameraView& camera, const std::stop_token& stop) {
    const auto width = static_cast<int>(picture.width);
    const auto height = static_cast<int>(picture.height);
    const auto for_pixels = [&](const auto& body) {
        tbb::parallel_for(0, height, [&](int y) {
            if (stop.stop_requested()) throw Cancelled();
            for (int x = 0; x < width; ++x) body(x, y, static_cast<size_t>(y) * width + x);
        });
    };
    std::vector<filter::Spot> spots(picture.pixels.size());
    std::vector<filter::Light> source(spots.size()), target(spots.size());
    const auto over = [&](const std::vector<filter::Light>& lights) {
        return filter::Pass{spots.data(), lights.data(), width, height};
    };

    for_pixels([&](int x, int y, size_t i) {
        target[i] = {Vec3(picture.pixels[i]) / filter::modulation(guides.albedo.pixels[i])};
        // A pixel that is partly background would smear it over the scene, and is left alone.
        if (depth.pixels[i].w < 1.0f) return;
        const Ray ray = camera_ray(camera, Vec2(x, y) + 0.5f);
        spots[i] = filter::Spot::at(ray.origin + ray.direction * depth.pixels[i].x,
                                    normalize_or(guides.normal.pixels[i], -ray.direction));
    });
    for_pixels([&](int x, int y, size_t i) { source[i] = over(target).with_variance(x, y); });
    for (int level = 0; level < filter::smoothing_passes; ++level, source.swap(target)) {
        for_pixels([&](int x, int y, size_t i) { target[i] = over(source).smoothed(x, y, level); });
    }
    for_pixels([&](int, int, size_t i) {
        picture.pixels[i] = {source[i].value * filter::modulation(guides.albedo.pixels[i]),
                             picture.pixels[i].w};
    });
    return picture;
}

}  // namespace triptych
