#pragma once

#include "kernels/core/math.h"

// Maps from the unit square to other domains, each beside its density.

namespace triptych {

/// (cos, sin) of `turns` whole turns, for turns in [0, 1].
TRIPTYCH_HOST_DEVICE inline Vec2 unit_circle(float turns) {
#ifdef __CUDA_ARCH__
    const float angle = 2.0f * pi * turns - pi;  // The fast functions are best in [-pi, pi].
    return {-__cosf(angle), -__sinf(angle)};
#else
    // Taylor series of a half angle within a quarter turn, then doubled: inline, unlike libm's.
    const float x = pi * (turns - 0.5f);
    const float xx = x * x;
    const float s =
        x *
        (1 - xx * (1 / 6.0f - xx * (1 / 120.0f -
                                    xx * (1 / 5040.0f - xx * (1 / 362880.0f - xx / 39916800.0f)))));
    const float c =
        1 -
        xx * (0.5f - xx * (1 / 24.0f - xx * (1 / 720.0f - xx * (1 / 40320.0f - xx / 3628800.0f))));
    return {2.0f * s * s - 1.0f, -2.0f * s * c};
#endif
}

TRIPTYCH_HOST_DEVICE inline Vec2 square_to_disk(Vec2 u) {
    return std::sqrt(u.x) * unit_circle(u.y);
}

TRIPTYCH_HOST_DEVICE inline Vec3 square_to_cosine_hemisphere(Vec2 u) {
    return {square_to_disk(u), std::sqrt(1.0f - u.x)};
}

TRIPTYCH_HOST_DEVICE inline float square_to_cosine_hemisphere_pdf(Vec3 direction) {
    return max_of(direction.z, 0.0f) * inv_pi;
}

TRIPTYCH_HOST_DEVICE inline Vec3 square_to_sphere(Vec2 u) {
    const float z = 1.0f - 2.0f * u.x;
    return {safe_sqrt(1.0f - z * z) * unit_circle(u.y), z};
}

/// Uniform barycentrics, by a map that keeps strata compact (Heitz 2019).
TRIPTYCH_HOST_DEVICE inline Vec2 square_to_triangle(Vec2 u) {
    if (u.y > u.x) return {0.5f * u.x, u.y - 0.5f * u.x};
    return {u.x - 0.5f * u.y, 0.5f * u.y};
}

/// True with the given probability. Stretches `u` back over [0, 1) for the next choice.
TRIPTYCH_HOST_DEVICE inline bool choose(float probability, float& u) {
    const bool chosen = u < probability;
    u = min_of(chosen ? u / probability : (u - probability) / (1.0f - probability),
               largest_below_one);
    return chosen;
}

/// Weight of a sample drawn with density `chosen` that a second strategy could have drawn with
/// density `other` (Veach 1997, power heuristic). Both are per unit solid angle.
TRIPTYCH_HOST_DEVICE inline float mis_weight(float chosen, float other) {
    // A ratio, because squaring a near-mirror density overflows.
    return 1.0f / (1.0f + square(other / chosen));
}

}  // namespace triptych
