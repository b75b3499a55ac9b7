#pragma once

#include "kernels/core/ray.h"
#include "kernels/material/inputs.h"
#include "kernels/sampling/hash.h"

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

/// The alpha test. A blended surface stops a ray with the probability of its opacity.
TRIPTYCH_HOST_DEVICE inline bool is_solid_at(const SceneView& scene, const InstanceView& instance,
                                             uint32_t triangle, Vec2 barycentrics, RayKind kind,
                                             uint32_t seed) {
    const MaterialView& material = scene.materials[instance.material];
    if (material.alpha_mode == AlphaMode::opaque) return true;
    const Paint paint =
        paint_at(triangle_in(instance, triangle - instance.first_triangle), barycentrics);
    const float alpha = base_color_at(material, paint, PointLookup{scene.textures.data(), paint}).w;
    if (kind == RayKind::probe) return opacity(material, alpha) >= 0.5f;
    return opacity(material, alpha) > to_unit_float(hash(seed, triangle));
}

}  // namespace triptych
