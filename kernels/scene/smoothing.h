#pragma once

#include "kernels/scene/surface.h"

namespace triptych {

/// How far to lift the origin of a ray that leaves on the side that `side` (1 or -1) selects.
///
/// Light that a smooth normal faces can lie below the flat triangle, which would then shadow
/// itself facet by facet. Such rays start instead from the curved surface that the vertex normals
/// imply (Hanika 2021). Steeper rays are not lifted, which keeps contact shadows in place.
TRIPTYCH_HOST_DEVICE inline float terminator_lift(const Surface& surface, float side,
                                                  Vec3 direction) {
    constexpr float grazing_cosine = 0.05f;
    const TriangleRef& triangle = surface.triangle;
    const Vec3* normals = triangle.instance->mesh.normals;
    const Vec3 outward = surface.geometric_normal * side;
    const float share = saturate(1.0f - glm::dot(outward, direction) / grazing_cosine);
    if (!normals || share == 0.0f) return 0.0f;

    const Vec2 b = surface.barycentrics;
    const Vec3 position = surface.corners.at(b);
    const auto rise_to_tangent_plane = [&](Vec3 corner, uint32_t vertex) {
        const Vec3 normal =
            normalize_or(triangle.instance->normal_to_world * normals[vertex], outward);
        return max_of(glm::dot(corner - position, normal) * glm::dot(normal, outward), 0.0f);
    };
    return share *
           ((1.0f - b.x - b.y) * rise_to_tangent_plane(surface.corners.a, triangle.vertices.x) +
            b.x * rise_to_tangent_plane(surface.corners.b, triangle.vertices.y) +
            b.y * rise_to_tangent_plane(surface.corners.c, triangle.vertices.z));
}

}  // namespace triptych
