#pragma once

#include "kernels/core/ray.h"
#include "kernels/material/inputs.h"
#include "kernels/sampling/hash.h"
#include "kernels/trace/sheared_ray.h"

// Which of the triangles that a ray crosses can stop it.

namespace triptych {

enum class RayKind : uint8_t {
    scattered,  ///< Every triangle has two sides, so light never leaks through a wall's back.
    camera,     ///< Passes through the back of a material that culls back faces.
    probe,      ///< A camera ray for a debug view: stops at anything that is at least half opaque.
};

/// The same for the same ray, so a triangle that it meets twice gives the same answer twice.
TRIPTYCH_HOST_DEVICE inline uint32_t ray_seed(Vec3 origin, Vec3 direction) {
    const auto fold = [](Vec3 v) {
        return bits_as<uint32_t>(v.x) + 0x01000193u * bits_as<uint32_t>(v.y) +
               0x85ebca6bu * bits_as<uint32_t>(v.z);
    };
    return hash(fold(origin), fold(direction));
}

/// Whether triangle `number` of the scene stops a ray that crosses it. A blended surface does with
/// the probability of its opacity. `origin` and `direction` only seed that choice.
TRIPTYCH_HOST_DEVICE inline bool stops_ray(const SceneView& scene, RayKind kind,
                                           const TriangleCrossing& crossing, uint32_t number,
                                           Vec3 origin, Vec3 direction) {
    const uint32_t culled = crossing.counter_clockwise ? culls_counter_clockwise : culls_clockwise;
    if (kind != RayKind::scattered && (crossing.id & culled)) return false;
    if (!(crossing.id & alpha_tested)) return true;

    const TriangleRef triangle = triangle_in(scene, number);
    const MaterialView& material = scene.materials[triangle.instance->material];
    const PointLookup lookup{scene.textures.data(), paint_at(triangle, crossing.barycentrics)};
    const float stopped = opacity(material, base_color_at(material, lookup.paint, lookup).w);
    if (kind == RayKind::probe) return stopped >= 0.5f;
    return stopped > to_unit_float(hash(ray_seed(origin, direction), number));
}

/// Ties go to the lower number, so that the result does not depend on the order of the tests.
TRIPTYCH_HOST_DEVICE inline bool is_nearer(float t, uint32_t number, const Hit& hit) {
    return t < hit.t || (t == hit.t && number < hit.triangle);
}

}  // namespace triptych
