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

/// The rounding error, along a unit direction, of a point interpolated from the corners.
TRIPTYCH_HOST_DEVICE inline float position_error(const Corners& corners, Vec3 direction) {
    constexpr float four_ulps = 0x1p-21f;
    return four_ulps * glm::dot(glm::abs(direction), largest_coordinates(corners));
}

/// A distance from the triangle's plane at which a point tests as being off it: the error in
/// interpolating the point, plus that of the next intersection test.
TRIPTYCH_HOST_DEVICE inline float plane_error(const Corners& corners, Vec3 normal) {
    constexpr float two_ulps = 0x1p-22f;
    return position_error(corners, normal) + two_ulps * largest_edge_component(corners);
}

/// The hit point, moved off the triangle's edges by more than its rounding error. A point exactly
/// on the edge of a room could otherwise round to the far side of the next wall. It moves straight
/// in from the edge, since a step towards the opposite corner would run far along a sliver.
TRIPTYCH_HOST_DEVICE inline Vec3 interior_point(const Corners& corners, Vec2 barycentrics) {
    Vec3 point = corners.at(barycentrics);
    const Vec3 weights(1.0f - barycentrics.x - barycentrics.y, barycentrics);
    const Vec3 area_normal = corners.area_normal();
    const float size = largest_edge_component(corners);
    const float widest_margin = 0x1p-16f * (max_component(largest_coordinates(corners)) + size);
    const float least_height = max_component(glm::abs(area_normal)) / size;
    if (-max_component(-weights) * least_height > widest_margin) return point;

    const Vec3 normal = normalize_or(area_normal, Vec3(0.0f));
    // Rays start off the plane, which brings them nearer to a wall that leans in.
    const float leaning = plane_error(corners, normal);
    const auto keep_off = [&](Vec3 from, Vec3 to, Vec3 opposite, float weight) {
        const Vec3 inward = normalize_or(glm::cross(normal, to - from), Vec3(0.0f));
        const float height = glm::dot(opposite - from, inward);
        const float margin = min_of(position_error(corners, inward) + leaning, 0.3f * height);
        point += inward * max_of(margin - weight * height, 0.0f);
    };
    keep_off(corners.b, corners.c, corners.a, weights.x);
    keep_off(corners.c, corners.a, corners.b, weights.y);
    keep_off(corners.a, corners.b, corners.c, weights.z);
    return point;
}

/// The ray that stops just short of `target`.
TRIPTYCH_HOST_DEVICE inline Ray ray_to(Vec3 origin, Vec3 target) {
    constexpr float short_of_target = 1.0f - 0x1p-15f;
    const float distance = glm::distance(origin, target);
    return {origin, 0.0f, (target - origin) / distance, distance * short_of_target};
}

}  // namespace triptych
