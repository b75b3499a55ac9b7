#pragma once

#include <array>

#include "kernels/scene/surface.h"

namespace triptych {

/// A packed triangle's id is its number with these flags on top.
enum TriangleFlags : uint32_t {
    alpha_tested = 1u << 31,
    culls_clockwise = 1u << 30,
    culls_counter_clockwise = 1u << 29,
    triangle_number_mask = (1u << 29) - 1,
};

/// All that a ray needs of a triangle. It is stored by axis, so that a ray reads the axes in the
/// order that it wants for free. Each row repeats the id.
struct alignas(16) PackedTriangle {
    struct alignas(16) Row {
        Vec3 corners;
        uint32_t id;
    };
    std::array<Row, 3> axes;
};

/// A run of a scene's triangles, in the world, or those of one instance in its mesh's space.
struct TriangleSource {
    SceneView scene;
    uint32_t first = 0;
    uint32_t count = 0;
    bool in_world = true;

    TRIPTYCH_HOST_DEVICE Corners corners(uint32_t index) const {
        return corners_of(triangle_in(scene, first + index));
    }

    /// Its number is `index`.
    TRIPTYCH_HOST_DEVICE PackedTriangle packed(uint32_t index) const {
        const TriangleRef triangle = triangle_in(scene, first + index);
        const Material& material = scene.materials[triangle.instance->material];
        uint32_t id = index;
        if (material.alpha_mode != AlphaMode::opaque) id |= alpha_tested;
        if (material.culls_back_faces)
            id |=
                in_world && triangle.instance->mirrored ? culls_counter_clockwise : culls_clockwise;
        const Corners p = corners_of(triangle);
        PackedTriangle result;
        for (int axis = 0; axis < 3; ++axis)
            result.axes[axis] = {{p.a[axis], p.b[axis], p.c[axis]}, id};
        return result;
    }

private:
    TRIPTYCH_HOST_DEVICE Corners corners_of(const TriangleRef& triangle) const {
        if (in_world) return world_corners(triangle);
        const Vec3* positions = triangle.instance->mesh.positions;
        return {positions[triangle.vertices.x], positions[triangle.vertices.y],
                positions[triangle.vertices.z]};
    }
};

/// Trees leave out the triangles for which this is false.
TRIPTYCH_HOST_DEVICE inline bool has_area(const Corners& p) {
    return p.a != p.b && p.b != p.c && p.c != p.a && p.area_normal() != Vec3(0.0f) &&
           is_finite(p.area_normal());
}

}  // namespace triptych
