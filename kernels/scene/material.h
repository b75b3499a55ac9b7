#pragma once

#include <array>

#include "kernels/core/math.h"

namespace triptych {

/// The maps of a glTF material. Each uses the channels that glTF gives it.
enum class TextureSlot : uint8_t {
    base_color,
    metal_roughness,
    normal,
    occlusion,
    emission,
    specular,
    specular_color,
    transmission,
    clearcoat,
    clearcoat_roughness,
    clearcoat_normal,
    sheen_color,
    sheen_roughness,
    anisotropy,
    iridescence,
    iridescence_thickness,
    count
};

struct TextureBinding {
    int32_t texture = -1;  ///< Index among the scene's textures; negative for none.
    uint32_t uv_set = 0;
    glm::mat3x2 uv_transform{1.0f};

    TRIPTYCH_HOST_DEVICE bool bound() const { return texture >= 0; }
};

enum class AlphaMode : uint8_t { opaque, mask, blend };

/// glTF's material with its KHR_materials extensions. Colours are linear; factors multiply their
/// maps. With `specular` and `metallic` at zero it is purely Lambertian.
struct Material {
    Vec4 base_color{1.0f};
    Vec3 emission{0.0f};  ///< Radiance, with the emissive strength multiplied in.
    float metallic = 0.0f;
    float roughness = 1.0f;
    float normal_scale = 1.0f;
    float occlusion_strength = 1.0f;
    float alpha_cutoff = 0.5f;
    AlphaMode alpha_mode = AlphaMode::opaque;
    bool emits_from_back = false;
    bool culls_back_faces = false;  ///< The camera sees through them; they still block light.
    bool unlit = false;
    bool solid = false;  ///< Transmission refracts into a volume, instead of through a thin wall.

    float ior = 1.5f;
    float specular = 1.0f;
    Vec3 specular_color{1.0f};
    float transmission = 0.0f;
    float thickness = 0.0f;  ///< Of a solid, in mesh units: a hint for the rasteriser.
    Vec3 absorption{0.0f};   ///< Of a solid, per unit of world distance (Beer-Lambert).
    float clearcoat = 0.0f;
    float clearcoat_roughness = 0.0f;
    float clearcoat_normal_scale = 1.0f;
    Vec3 sheen_color{0.0f};
    float sheen_roughness = 0.0f;
    float anisotropy = 0.0f;
    float anisotropy_rotation_radians = 0.0f;
    float iridescence = 0.0f;
    float iridescence_ior = 1.3f;
    float iridescence_thickness_min_nm = 100.0f;
    float iridescence_thickness_max_nm = 400.0f;

    std::array<TextureBinding, static_cast<size_t>(TextureSlot::count)> maps{};

    TRIPTYCH_HOST_DEVICE TextureBinding& map(TextureSlot slot) {
        return maps[static_cast<size_t>(slot)];
    }
    TRIPTYCH_HOST_DEVICE const TextureBinding& map(TextureSlot slot) const {
        return maps[static_cast<size_t>(slot)];
    }
};

}  // namespace triptych
