#pragma once

#include "kernels/core/math.h"

namespace triptych {

enum class LightKind : uint32_t { point, spot, directional };

/// A KHR_lights_punctual light, placed in the world.
struct PunctualLight {
    LightKind kind = LightKind::point;
    Vec3 position{0.0f};
    Vec3 direction{0.0f, 0.0f, -1.0f};  ///< In which the light travels; unit length.
    Vec3 intensity{1.0f};               ///< Per steradian; irradiance for a directional light.
    float range = infinity;
    float cos_inner_cone = 1.0f;
    float cos_outer_cone = 0.70710678f;

    bool operator==(const PunctualLight&) const = default;
};

/// What reaches a point from a punctual light when nothing is in the way.
struct PunctualIncidence {
    Vec3 direction;  ///< Towards the light.
    float distance;
    Vec3 irradiance;  ///< On a surface that faces the light.
};

TRIPTYCH_HOST_DEVICE inline PunctualIncidence incidence_at(const PunctualLight& light, Vec3 point) {
    if (light.kind == LightKind::directional) return {-light.direction, infinity, light.intensity};

    const Vec3 offset = light.position - point;
    const float distance = glm::length(offset);
    if (distance == 0.0f) return {-light.direction, 0.0f, Vec3(0.0f)};
    const Vec3 direction = offset / distance;
    float falloff = saturate(1.0f - square(square(distance / light.range))) / square(distance);
    if (light.kind == LightKind::spot) {
        const float ramp = max_of(light.cos_inner_cone - light.cos_outer_cone, 1e-3f);
        const float cosine = -glm::dot(direction, light.direction);
        falloff *= square(saturate((cosine - light.cos_outer_cone) / ramp));
    }
    return {direction, distance, light.intensity * falloff};
}

}  // namespace triptych
