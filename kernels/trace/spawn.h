#pragma once

#include "kernels/core/ray.h"
#include "kernels/scene/surface.h"

// Where rays leave a triangle. Every margin is a bound on rounding error, in proportion to the
// triangle's coordinates and size, so a scene renders alike at any scale.

namespace triptych {

TRIPTYCH_HOST_DEVICE inline Vec3 largest_coordinates(const Corners& p) {
    return max_of(glm::abs(p.a), max_of(glm::abs(p.b), glm::abs(p.c)));
}

TRIPTYCH_HOST_DEVICE inline float largest_edge_component(const Corners& p) {
    return max_component(max_of(glm::abs(p.b - p.a), glm::abs(p.c - p.a)));
}

/// About the longest edge over the height above it.
TRIPTYCH_HOST_DEVICE inline float thinness(const Corners& corners) {
    return square(largest_edge_component(corners)) /
           max_of(max_component(glm::abs(corners.area_normal())), 1e-37f);
}

/// A distance from the triangle's plane at which a point tests as being off it: the error in
/// interpolating the point, plus that of the next intersection test, which is worse for slivers.
TRIPTYCH_HOST_DEVICE inline float plane_error(const Corners& corners, Vec3 normal) {
    constexpr float four_ulps = 0x1p-21f;
    const float test_error =
        largest_edge_component(corners) * min_of(2.0f + 0.25f * thinness(corners), 256.0f);
    return four_ulps * (glm::dot(glm::abs(normal), largest_coordinates(corners)) + test_error);
}

/// The hit point, moved off the triangle's edges by more than its rounding error. A point exactly
/// on the edge of a room could otherwise round to the far side of the next wall.
TRIPTYCH_HOST_DEVICE inline Vec3 interior_point(const Corners& corners, Vec2 barycentrics) {
    constexpr float margin_ulps = 0x1p-18f;
    const float size = largest_edge_component(corners);
    const float margin = margin_ulps * (max_component(largest_coordinates(corners)) + size);
    const float least = margin / size * thinness(corners);
    const Vec3 weights = max_of(Vec3(1.0f - barycentrics.x - barycentrics.y, barycentrics),
                                Vec3(min_of(least, 0.1f)));
    return corners.at(Vec2(weights.y, weights.z) / (weights.x + weights.y + weights.z));
}

/// The ray that stops just short of `target`.
TRIPTYCH_HOST_DEVICE inline Ray ray_to(Vec3 origin, Vec3 target) {
    constexpr float short_of_target = 1.0f - 0x1p-15f;
    const float distance = glm::distance(origin, target);
    return {origin, 0.0f, (target - origin) / distance, distance * short_of_target};
}

}  // namespace triptych
