#pragma once

#include "kernels/raster/visibility/culling.h"
#include "kernels/raster/visibility/unbounded_triangle.h"
#include "kernels/raster/visibility/visibility_buffer.h"
#include "kernels/scene/scene_view.h"

namespace triptych::raster {

enum class Pass : uint8_t {
    geometry,     ///< Everything, two-sided and solid. Reads no materials.
    surfaces,     ///< The first surface that the camera meets, for debug views.
    opaque,       ///< The same without translucent surfaces.
    translucent,  ///< Only those: the nearest between the ceiling and what the target holds.
    shadow,       ///< Triangles that block light, two-sided.
    overdraw,     ///< Counts each sample's fragments in place of an id.
};

/// Fills a visibility buffer. Every pass but `translucent` clears it first.
struct DrawCall {
    Geometry geometry;
    SceneView scene;
    View view;
    Pass pass = Pass::geometry;
    bool culling = true;
    VisibilityBuffer target;
    VisibilityBuffer ceiling;             ///< For `translucent`: only keys below these are drawn.
    const DrawnMesh* left_out = nullptr;  ///< For `shadow`: the lamp's own mesh.

    TRIPTYCH_HOST_DEVICE bool draws(const DrawnMesh& instance) const {
        switch (pass) {
            case Pass::opaque: return !instance.blends && !instance.transmits;
            case Pass::translucent: return instance.blends || instance.transmits;
            case Pass::shadow:
                return instance.corners == 3 && !instance.transmits && &instance != left_out;
            default: return true;
        }
    }

    TRIPTYCH_HOST_DEVICE bool tests_alpha(const DrawnMesh& instance) const {
        if (pass == Pass::geometry || pass == Pass::overdraw) return false;
        return instance.has_cutouts || (instance.blends && pass != Pass::translucent);
    }

    TRIPTYCH_HOST_DEVICE Winding culled(const DrawnMesh& instance) const {
        if (!instance.culls_back_faces || pass == Pass::geometry || pass == Pass::shadow)
            return Winding::none;
        return instance.mirrored ? Winding::counter_clockwise : Winding::clockwise;
    }
};

/// The rare primitives, which start again from their positions: points, lines, and triangles with
/// an unsnapped vertex. `snapped` matters only for the last. False if nothing is covered.
TRIPTYCH_HOST_DEVICE inline bool set_up_from_positions(const DrawCall& call,
                                                       const DrawnMesh& instance,
                                                       const Meshlet& meshlet, uint32_t corners,
                                                       const ScreenTriangle<float>& snapped,
                                                       Footprint& f) {
    const Affine to_clip = clip_transform(call.view, instance.to_world);
    std::array<Vec3, 3> clip;
    for (int k = 0; k < 3; ++k) {
        const Vec3 position = meshlet_position(call.geometry, meshlet, corner_vertex(corners, k));
        clip[k] = to_vec3(apply<float>(to_clip, position));
    }
    if (instance.corners == 1) return set_up_point(call.view, clip[0], instance.point_radius, f);
    if (instance.corners == 2) return set_up_line(call.view, clip[0], clip[1], f);
    return set_up_unbounded_triangle(call.view, snapped, clip, call.culled(instance), f);
}

}  // namespace triptych::raster
