#include "render/lighting/procedural_environments.h"

#include <tbb/parallel_for.h>

#include <array>

#include "kernels/core/frame.h"
#include "kernels/light/environment.h"

namespace triptych {
namespace {

template <class Radiance>
FloatImage paint_sphere(uint32_t rows, Radiance radiance) {
    FloatImage image(2 * rows, rows);
    tbb::parallel_for(0u, rows, [&](uint32_t y) {
        for (uint32_t x = 0; x < image.width; ++x) {
            const Vec2 uv = (Vec2(x, y) + 0.5f) / Vec2(image.width, image.height);
            image.at(x, y) = Vec4(radiance(equirect_to_direction(uv)), 1.0f);
        }
    });
    return image;
}

Vec3 direction_at(float elevation_degrees, float azimuth_degrees) {
    const float elevation = glm::radians(elevation_degrees);
    const float azimuth = glm::radians(azimuth_degrees);
    return {std::cos(elevation) * std::cos(azimuth), std::sin(elevation),
            std::cos(elevation) * std::sin(azimuth)};
}

class SoftBox {
public:
    /// `half_size` is the box's height and width at unit distance.
    SoftBox(float elevation_degrees, float azimuth_degrees, Vec2 half_size, Vec3 radiance)
        : frame_(frame_around(direction_at(elevation_degrees, azimuth_degrees), {0, 1, 0})),
          half_size_(half_size),
          radiance_(radiance) {}

    Vec3 radiance(Vec3 direction) const {
        const Vec3 local = frame_.to_local(direction);
        if (local.z <= 0.0f) return Vec3(0.0f);
        const Vec2 inside = half_size_ - glm::abs(Vec2(local) / local.z);
        const Vec2 edge = glm::smoothstep(0.0f, 0.04f, inside);
        return radiance_ * edge.x * edge.y;
    }

private:
    Frame frame_;
    Vec2 half_size_;
    Vec3 radiance_;
};

/// What is left of sunlight after the air that it crosses at this height above the horizon.
Vec3 air_transmittance(float height) {
    const Vec3 optical_depth(0.06f, 0.11f, 0.22f);
    return glm::exp(-optical_depth / (max_of(height, 0.0f) + 0.06f));
}

}  // namespace

FloatImage make_studio() {
    const std::array boxes{SoftBox(42, 135, {0.26f, 0.32f}, Vec3(8.4f, 8.0f, 7.4f)),
                           SoftBox(24, 15, {0.45f, 0.2f}, Vec3(2.3f, 2.5f, 2.9f)),
                           SoftBox(58, -80, {0.12f, 0.6f}, Vec3(4.5f))};
    return paint_sphere(256, [&](Vec3 direction) {
        Vec3 radiance = Vec3(0.97f, 1.0f, 1.06f) *
                        glm::mix(0.17f, 0.42f, glm::smoothstep(-0.7f, 0.7f, direction.y));
        for (const SoftBox& box : boxes) radiance += box.radiance(direction);
        return radiance;
    });
}

FloatImage make_sky(float sun_elevation_degrees, float sun_azimuth_degrees) {
    // Wider than the real sun, so that it covers several texels and shadows soften a little.
    constexpr float sun_radius = 0.017f;
    constexpr float sun_irradiance = 3.0f;
    const Vec3 sun = direction_at(sun_elevation_degrees, sun_azimuth_degrees);
    const Vec3 sunlight = air_transmittance(sun.y);
    const float daylight = 0.03f + 0.97f * glm::smoothstep(-0.1f, 0.45f, sun.y);
    const Vec3 zenith = Vec3(0.24f, 0.38f, 0.70f) * daylight;
    const Vec3 horizon = Vec3(0.72f, 0.80f, 0.92f) * glm::sqrt(sunlight) * daylight;
    const Vec3 ground =
        Vec3(0.22f, 0.20f, 0.18f) * (sunlight * max_of(sun.y, 0.0f) + 0.4f * daylight);

    return paint_sphere(512, [&](Vec3 direction) {
        const float from_sun = glm::distance(direction, sun);
        const float haze = square(square(1.0f - saturate(direction.y)));
        const float halo = 0.25f / (1.0f + square(from_sun / 0.25f));
        const float disc = 1.0f - glm::smoothstep(0.75f * sun_radius, 1.25f * sun_radius, from_sun);
        const Vec3 sky = glm::mix(zenith, horizon, haze) +
                         sunlight * (halo + disc * sun_irradiance / (pi * square(sun_radius)));
        return glm::mix(ground, sky, glm::smoothstep(-0.03f, 0.0f, direction.y));
    });
}

}  // namespace triptych
