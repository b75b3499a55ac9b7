#pragma once

#include "kernels/core/math.h"

namespace triptych {

/// The BRDF of white fibres: the "Charlie" distribution (Conty and Kulla 2017) with Ashikhmin's
/// visibility. Directions are in the surface's frame, above it.
TRIPTYCH_HOST_DEVICE inline float sheen_brdf(Vec3 o, Vec3 i, float roughness) {
    constexpr float min_roughness = 0.25f;  // A narrower rim would reflect more than it receives.
    const float exponent = 1.0f / square(max_of(roughness, min_roughness));
    const Vec3 h = glm::normalize(o + i);
    const float sine_squared = max_of(1.0f - h.z * h.z, 1e-12f);
    const float distribution =
        (2.0f + exponent) * std::pow(sine_squared, 0.5f * exponent) / (2 * pi);
    return distribution / (4.0f * (o.z + i.z - o.z * i.z));
}

}  // namespace triptych
