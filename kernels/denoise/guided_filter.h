#pragma once

#include "kernels/core/color.h"

// A quick denoiser after SVGF (Schied et al. 2017). Texture is divided out of the picture, the
// light that remains is smoothed over widening steps that stop at edges of geometry and at
// differences that noise cannot explain, and the texture is multiplied back in.

namespace triptych::filter {

inline constexpr int smoothing_passes = 5;

/// The surface that a pixel shows.
struct alignas(16) Spot {
    Vec3 position{0.0f};
    uint32_t packed_normal = 0;  ///< Zero where nothing was hit.

    TRIPTYCH_HOST_DEVICE static Spot at(Vec3 position, Vec3 normal) {
        const glm::uvec3 steps(normal * 511.0f + 512.5f);
        return {position, steps.x | steps.y << 10 | steps.z << 20};
    }

    TRIPTYCH_HOST_DEVICE bool exists() const { return packed_normal != 0; }

    TRIPTYCH_HOST_DEVICE Vec3 normal() const {
        return Vec3(packed_normal & 1023u, packed_normal >> 10 & 1023u, packed_normal >> 20) *
                   (1.0f / 511.0f) -
               512.0f / 511.0f;
    }
};

/// A pixel's colour without its texture.
struct alignas(16) Light {
    Vec3 value{0.0f};
    float variance = 0.0f;  ///< Of its luminance.
};

/// What the texture is taken to be. Black surfaces still reflect, which the floor stands for.
TRIPTYCH_HOST_DEVICE inline Vec3 modulation(Vec3 albedo) {
    return albedo + 0.03f;
}

/// From 1 for two points of one flat surface down to 0 across a crease or a gap.
TRIPTYCH_HOST_DEVICE inline float same_surface(Vec3 position, Vec3 normal, const Spot& other) {
    if (!other.exists()) return 0.0f;
    const Vec3 offset = other.position - position;
    const float rise = square(glm::dot(offset, normal)) / max_of(glm::dot(offset, offset), 1e-30f);
    return square(square(square(saturate(glm::dot(normal, other.normal()))))) *
           square(saturate(1.0f - 4.0f * rise));
}

/// One picture's worth of inputs to a pass.
struct Pass {
    const Spot* spots;
    const Light* lights;
    int width;
    int height;

    /// The light at a pixel, with its variance estimated from the neighbours on its surface.
    TRIPTYCH_HOST_DEVICE Light with_variance(int x, int y) const {
        Vec3 moments(0.0f);
        for_neighbours(x, y, 1, [&](const Light& light, float weight, int, int) {
            const float level = luminance(light.value);
            moments += weight * Vec3(1.0f, level, level * level);
        });
        const Vec3 value = lights[index(x, y)].value;
        if (!(moments.x > 0.0f)) return {value};
        return {value, max_of(moments.z / moments.x - square(moments.y / moments.x), 0.0f)};
    }

    /// One level of the a-trous wavelet (Dammertz et al. 2010).
    TRIPTYCH_HOST_DEVICE Light smoothed(int x, int y, int level) const {
        constexpr float tolerated_deviations = 4.0f;
        const Light centre = lights[index(x, y)];
        Light sum;
        float total = 0.0f;
        for_neighbours(x, y, 1 << level, [&](const Light& light, float weight, int dx, int dy) {
            // Both variances count, so a lone bright sample spreads out and its energy is kept.
            const float noise =
                tolerated_deviations * std::sqrt(centre.variance + light.variance) + 1e-20f;
            const auto spline = [](int d) {
                return d == 0 ? 6.0f : (d == 1 || d == -1 ? 4.0f : 1.0f);
            };
            weight *= spline(dx) * spline(dy) *
                      std::exp(-std::abs(luminance(light.value - centre.value)) / noise);
            sum = {sum.value + weight * light.value,
                   sum.variance + square(weight) * light.variance};
            total += weight;
        });
        return total > 0.0f ? Light{sum.value / total, sum.variance / square(total)} : centre;
    }

private:
    TRIPTYCH_HOST_DEVICE size_t index(int x, int y) const {
        return static_cast<size_t>(y) * width + x;
    }

    template <class Visit>
    TRIPTYCH_HOST_DEVICE void for_neighbours(int x, int y, int step, Visit visit) const {
        const Spot centre = spots[index(x, y)];
        if (!centre.exists()) return;
        const Vec3 normal = centre.normal();
        for (int dy = -2; dy <= 2; ++dy) {
            for (int dx = -2; dx <= 2; ++dx) {
                const int column = x + dx * step;
                const int row = y + dy * step;
                if (column < 0 || column >= width || row < 0 || row >= height) continue;
                const Spot spot = spots[index(column, row)];
                const Light light = lights[index(column, row)];
                visit(light, same_surface(centre.position, normal, spot), dx, dy);
            }
        }
    }
};

}  // namespace triptych::filter
