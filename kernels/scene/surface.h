#pragma once

#include "kernels/scene/scene_view.h"

namespace triptych {

/// One triangle of one instance.
struct TriangleRef {
    const InstanceView* instance;
    glm::uvec3 vertices;

    template <class T>
    TRIPTYCH_HOST_DEVICE T interpolate(const T* attribute, Vec2 barycentrics) const {
        const T first = attribute[vertices.x];
        return first + (attribute[vertices.y] - first) * barycentrics.x +
               (attribute[vertices.z] - first) * barycentrics.y;
    }
};

/// `index` counts within the instance's mesh.
TRIPTYCH_HOST_DEVICE inline TriangleRef triangle_in(const InstanceView& instance, uint32_t index) {
    const uint32_t* corner = instance.mesh.indices + 3 * size_t{index};
    return {&instance, {corner[0], corner[1], corner[2]}};
}

/// `triangle` counts through the whole scene.
TRIPTYCH_HOST_DEVICE inline TriangleRef triangle_in(const SceneView& scene, uint32_t triangle) {
    const InstanceView& instance = scene.instances[instance_of(scene, triangle)];
    return triangle_in(instance, triangle - instance.first_triangle);
}

struct Corners {
    Vec3 a, b, c;

    /// Twice the area, along the counter-clockwise normal.
    TRIPTYCH_HOST_DEVICE Vec3 area_normal() const { return glm::cross(b - a, c - a); }

    TRIPTYCH_HOST_DEVICE Vec3 at(Vec2 barycentrics) const {
        return a + ((b - a) * barycentrics.x + (c - a) * barycentrics.y);
    }
};

TRIPTYCH_HOST_DEVICE inline Corners world_corners(const TriangleRef& triangle) {
    const Affine& to_world = triangle.instance->to_world;
    const Vec3* positions = triangle.instance->mesh.positions;
    return {transform_point(to_world, positions[triangle.vertices.x]),
            transform_point(to_world, positions[triangle.vertices.y]),
            transform_point(to_world, positions[triangle.vertices.z])};
}

/// The unit normal on the triangle's front side.
TRIPTYCH_HOST_DEVICE inline Vec3 front_normal(const TriangleRef& triangle, const Corners& corners) {
    const Vec3 normal = normalize_or(corners.area_normal(), Vec3(0.0f, 1.0f, 0.0f));
    return triangle.instance->mirrored ? -normal : normal;
}

/// What selects a material's values at a point.
struct Paint {
    Vec2 uv0{0.0f};
    Vec2 uv1{0.0f};
    Vec4 color{1.0f};
};

TRIPTYCH_HOST_DEVICE inline Paint paint_at(const TriangleRef& triangle, Vec2 barycentrics) {
    const MeshView& mesh = triangle.instance->mesh;
    Paint paint;
    if (mesh.uv0) paint.uv0 = triangle.interpolate(mesh.uv0, barycentrics);
    paint.uv1 = mesh.uv1 ? triangle.interpolate(mesh.uv1, barycentrics) : paint.uv0;
    if (mesh.colors) {
        paint.color =
            (Vec4(mesh.colors[triangle.vertices.x]) * (1 - barycentrics.x - barycentrics.y) +
             Vec4(mesh.colors[triangle.vertices.y]) * barycentrics.x +
             Vec4(mesh.colors[triangle.vertices.z]) * barycentrics.y) *
            (1.0f / 65535.0f);
    }
    return paint;
}

/// A point on a triangle, in world space. Both normals are unit length and on the front side.
struct Surface {
    TriangleRef triangle;
    Vec2 barycentrics;
    Corners corners;
    Vec3 geometric_normal;
    Vec3 smooth_normal;  ///< Interpolated, before any normal map.
    Paint paint;
};

TRIPTYCH_HOST_DEVICE inline Surface surface_at(const TriangleRef& triangle, Vec2 barycentrics) {
    const InstanceView& instance = *triangle.instance;
    const Corners corners = world_corners(triangle);
    const Vec3 geometric = front_normal(triangle, corners);
    Vec3 smooth = geometric;
    if (instance.mesh.normals) {
        const Vec3 local = triangle.interpolate(instance.mesh.normals, barycentrics);
        smooth = normalize_or(instance.normal_to_world * local, geometric);
        // Files whose winding contradicts their normals are common; shading needs them to agree.
        if (glm::dot(smooth, geometric) < 0.0f) smooth = -smooth;
    }
    return {triangle, barycentrics, corners, geometric, smooth, paint_at(triangle, barycentrics)};
}

/// The axes that a normal map's red and green push along, perpendicular to the smooth normal.
struct Tangents {
    Vec3 tangent;
    Vec3 bitangent;
};

/// From the mesh's tangents, or else from how `map` lies on the triangle.
TRIPTYCH_HOST_DEVICE inline Tangents tangents_at(const Surface& surface,
                                                 const TextureBinding& map) {
    const TriangleRef& triangle = surface.triangle;
    const InstanceView& instance = *triangle.instance;
    const Vec3 normal = surface.smooth_normal;
    const Vec2* uvs = map.uv_set == 1 && instance.mesh.uv1 ? instance.mesh.uv1 : instance.mesh.uv0;

    Vec3 tangent(0.0f);
    float handedness = 1.0f;
    if (instance.mesh.tangents) {
        const Vec4 given = triangle.interpolate(instance.mesh.tangents, surface.barycentrics);
        tangent = transform_vector(instance.to_world, Vec3(given));
        handedness = (given.w < 0.0f) != instance.mirrored ? -1.0f : 1.0f;
    } else if (uvs) {
        const Vec2 first = uvs[triangle.vertices.x];
        const Vec2 along_b = map.uv_transform * Vec3(uvs[triangle.vertices.y] - first, 0.0f);
        const Vec2 along_c = map.uv_transform * Vec3(uvs[triangle.vertices.z] - first, 0.0f);
        const bool flipped = along_b.x * along_c.y < along_b.y * along_c.x;
        const Corners& p = surface.corners;
        tangent = ((p.b - p.a) * along_c.y - (p.c - p.a) * along_b.y) * (flipped ? -1.0f : 1.0f);
        // Green points up the image, against v, so an unmirrored map winds clockwise in UV.
        handedness = flipped != instance.mirrored ? 1.0f : -1.0f;
    }
    tangent = normalize_or(tangent - normal * glm::dot(normal, tangent), Vec3(0.0f));
    return {tangent, glm::cross(normal, tangent) * handedness};
}

}  // namespace triptych
