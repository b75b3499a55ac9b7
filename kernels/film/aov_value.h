#pragma once

#include "kernels/film/aov.h"
#include "kernels/material/inputs.h"
#include "kernels/sampling/hash.h"

namespace triptych {

/// A bright colour that differs between neighbouring ids.
TRIPTYCH_HOST_DEVICE inline Vec3 id_color(uint32_t id) {
    const uint32_t bits = hash(id + 1);
    return 0.15f + Vec3(bits & 255u, (bits >> 8) & 255u, (bits >> 16) & 255u) * (0.85f / 255.0f);
}

/// The film value of a debug view that both modes have. `triangle` counts through the scene.
template <class Lookup>
TRIPTYCH_HOST_DEVICE Vec3 aov_value(Aov aov, const SceneView& scene, const Surface& surface,
                                    uint32_t triangle, Vec3 to_eye, float distance,
                                    const Lookup& lookup) {
    const InstanceView& instance = *surface.triangle.instance;
    const MaterialInputs inputs =
        material_inputs<MaterialSet::basic>(scene.materials[instance.material], surface, lookup);
    switch (aov) {
        case Aov::depth: return Vec3(distance);
        case Aov::normal:
            return glm::dot(surface.geometric_normal, to_eye) < 0.0f ? -inputs.normal
                                                                     : inputs.normal;
        case Aov::albedo: return inputs.base_color;
        case Aov::uv: return {surface.paint.uv0, 0.0f};
        case Aov::roughness: return Vec3(inputs.roughness);
        case Aov::metalness: return Vec3(inputs.metallic);
        case Aov::instance:
            return id_color(static_cast<uint32_t>(&instance - scene.instances.data()));
        case Aov::material: return id_color(instance.material);
        case Aov::triangle: return id_color(triangle);
        default: return Vec3(0.0f);
    }
}

}  // namespace triptych
