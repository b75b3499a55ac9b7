#pragma once

#include <span>

#include "kernels/material/albedo_table.h"
#include "kernels/scene/material.h"
#include "kernels/scene/punctual_light.h"
#include "kernels/texture/texture.h"

// The scene as kernels see it. Every pointer is into the memory of the processor that runs them.

namespace triptych {

/// An attribute that the mesh lacks is null.
struct MeshView {
    const uint32_t* indices = nullptr;
    const Vec3* positions = nullptr;
    const Vec3* normals = nullptr;
    const Vec4* tangents = nullptr;
    const Vec2* uv0 = nullptr;
    const Vec2* uv1 = nullptr;
    const Rgba16* colors = nullptr;
};

struct InstanceView {
    Affine to_world{1.0f};
    glm::mat3 normal_to_world{1.0f};  ///< Of arbitrary scale.
    MeshView mesh;
    uint32_t material = 0;
    /// The scene's triangles are numbered instance by instance; this one's are [first, end).
    uint32_t first_triangle = 0;
    uint32_t end_triangle = 0;
    bool mirrored = false;  ///< Its front faces are clockwise in the world.
};

struct MaterialView : Material {
    uint32_t bound_maps = 0;   ///< One bit per TextureSlot, to save reading the bindings.
    uint32_t glass_table = 0;  ///< Where its two tables start in AlbedoTables::glass.

    TRIPTYCH_HOST_DEVICE bool has(TextureSlot slot) const {
        return (bound_maps >> static_cast<uint32_t>(slot)) & 1u;
    }
};

struct SceneView {
    std::span<const InstanceView> instances;
    std::span<const MaterialView> materials;
    std::span<const TextureView> textures;
    std::span<const PunctualLight> lights;
    AlbedoTables albedo;
    uint32_t triangle_count = 0;
    /// The instance that holds the first triangle of each block of 2^block_shift, and the last.
    const uint32_t* instance_of_block = nullptr;
    uint32_t block_shift = 0;
};

/// The index of the instance that a scene-wide triangle number belongs to.
TRIPTYCH_HOST_DEVICE inline uint32_t instance_of(const SceneView& scene, uint32_t triangle) {
    const uint32_t block = triangle >> scene.block_shift;
    return first_where(scene.instance_of_block[block], scene.instance_of_block[block + 1],
                       [&](uint32_t i) { return scene.instances[i].end_triangle > triangle; });
}

}  // namespace triptych
