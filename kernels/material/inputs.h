#pragma once

#include "kernels/sampling/warp.h"
#include "kernels/scene/surface.h"

// A material's values at one point: its factors times its maps. `Lookup` is how maps are filtered:
// anything like PointLookup.

namespace triptych {

/// Kernels are compiled twice, so that plain scenes do not pay registers for layers they lack.
enum class MaterialSet : uint8_t {
    basic,    ///< Metal-roughness with specular and index of refraction.
    layered,  ///< Also transmission, clearcoat, sheen, anisotropy and iridescence.
};

TRIPTYCH_HOST_DEVICE inline bool is_layered(const Material& material) {
    return material.transmission > 0.0f || material.clearcoat > 0.0f ||
           max_component(material.sheen_color) > 0.0f || material.anisotropy > 0.0f ||
           material.iridescence > 0.0f;
}

/// Reads maps at full resolution: the tracer filters by taking many samples. It reads in software
/// on the GPU too, whose texture units would take a warp's many textures one after another.
struct PointLookup {
    const TextureView* textures;
    Paint paint;

    TRIPTYCH_HOST_DEVICE Vec4 operator()(const TextureBinding& map) const {
        const Vec2 uv = map.uv_transform * Vec3(map.uv_set == 0 ? paint.uv0 : paint.uv1, 1.0f);
        return software_texture::bilinear(textures[map.texture], 0, uv);
    }
};

/// The map in `slot`, or white if there is none.
template <class Lookup>
TRIPTYCH_HOST_DEVICE Vec4 read_map(const MaterialView& material, TextureSlot slot,
                                   const Lookup& lookup) {
    return material.has(slot) ? lookup(material.map(slot)) : Vec4(1.0f);
}

template <class Lookup>
TRIPTYCH_HOST_DEVICE Vec4 base_color_at(const MaterialView& material, const Paint& paint,
                                        const Lookup& lookup) {
    return material.base_color * paint.color * read_map(material, TextureSlot::base_color, lookup);
}

/// The share of light that the surface stops, given its base colour's alpha.
TRIPTYCH_HOST_DEVICE inline float opacity(const Material& material, float alpha) {
    if (material.alpha_mode == AlphaMode::opaque) return 1.0f;
    if (material.alpha_mode == AlphaMode::blend) return alpha;
    return alpha >= material.alpha_cutoff ? 1.0f : 0.0f;
}

/// Radiance that the surface gives off towards the front or the back.
template <class Lookup>
TRIPTYCH_HOST_DEVICE Vec3 emission_at(const MaterialView& material, bool front,
                                      const Lookup& lookup) {
    if (max_component(material.emission) <= 0.0f || !(front || material.emits_from_back)) {
        return Vec3(0.0f);
    }
    return material.emission * Vec3(read_map(material, TextureSlot::emission, lookup));
}

/// The unit normal on the front side after the map in `slot`, if there is one.
template <class Lookup>
TRIPTYCH_HOST_DEVICE Vec3 mapped_normal(const MaterialView& material, TextureSlot slot, float scale,
                                        const Surface& surface, const Lookup& lookup) {
    if (!material.has(slot)) return surface.smooth_normal;
    const Vec3 local = Vec3(lookup(material.map(slot))) * 2.0f - 1.0f;
    const Tangents axes = tangents_at(surface, material.map(slot));
    return normalize_or((axes.tangent * local.x + axes.bitangent * local.y) * scale +
                            surface.smooth_normal * max_of(local.z, 1e-3f),
                        surface.smooth_normal);
}

/// Vectors are in world space; normals are on the front side.
struct MaterialInputs {
    Vec3 base_color{1.0f};
    float alpha = 1.0f;
    float metallic = 0.0f;
    float roughness = 1.0f;
    float specular = 1.0f;
    Vec3 specular_color{1.0f};
    Vec3 normal{0.0f, 0.0f, 1.0f};

    float transmission = 0.0f;
    float clearcoat = 0.0f;
    float clearcoat_roughness = 0.0f;
    Vec3 clearcoat_normal{0.0f, 0.0f, 1.0f};
    Vec3 sheen_color{0.0f};
    float sheen_roughness = 0.0f;
    float anisotropy = 0.0f;
    Vec3 anisotropy_direction{1.0f, 0.0f, 0.0f};
    float iridescence = 0.0f;
    float iridescence_thickness_nm = 0.0f;
};

template <class Lookup>
TRIPTYCH_HOST_DEVICE void read_layers(const MaterialView& material, const Surface& surface,
                                      const Lookup& lookup, MaterialInputs& inputs) {
    using enum TextureSlot;
    const auto map = [&](TextureSlot slot) { return read_map(material, slot, lookup); };
    inputs.transmission = material.transmission * map(transmission).x;
    if (material.clearcoat > 0.0f) {
        inputs.clearcoat = material.clearcoat * map(clearcoat).x;
        inputs.clearcoat_roughness = material.clearcoat_roughness * map(clearcoat_roughness).y;
        inputs.clearcoat_normal = mapped_normal(material, clearcoat_normal,
                                                material.clearcoat_normal_scale, surface, lookup);
    }
    inputs.sheen_color = material.sheen_color * Vec3(map(sheen_color));
    inputs.sheen_roughness = material.sheen_roughness * map(sheen_roughness).w;
    if (material.anisotropy > 0.0f) {
        const Vec4 texel = material.has(anisotropy) ? map(anisotropy) : Vec4(1, 0.5f, 1, 1);
        const Vec2 flow = Vec2(texel) * 2.0f - 1.0f;
        const float c = std::cos(material.anisotropy_rotation_radians);
        const float s = std::sin(material.anisotropy_rotation_radians);
        const Tangents axes = tangents_at(surface, material.map(normal));
        inputs.anisotropy = material.anisotropy * texel.z;
        inputs.anisotropy_direction =
            axes.tangent * (c * flow.x - s * flow.y) + axes.bitangent * (s * flow.x + c * flow.y);
    }
    if (material.iridescence > 0.0f) {
        inputs.iridescence = material.iridescence * map(iridescence).x;
        inputs.iridescence_thickness_nm =
            glm::mix(material.iridescence_thickness_min_nm, material.iridescence_thickness_max_nm,
                     map(iridescence_thickness).y);
    }
}

template <MaterialSet Set, class Lookup>
TRIPTYCH_HOST_DEVICE MaterialInputs material_inputs(const MaterialView& material,
                                                    const Surface& surface, const Lookup& lookup) {
    using enum TextureSlot;
    const Vec4 base = base_color_at(material, surface.paint, lookup);
    const Vec4 packed = read_map(material, metal_roughness, lookup);
    MaterialInputs inputs{
        .base_color = Vec3(base),
        .alpha = base.w,
        .metallic = material.metallic * packed.z,
        .roughness = material.roughness * packed.y,
        .specular = material.specular * read_map(material, specular, lookup).w,
        .specular_color =
            material.specular_color * Vec3(read_map(material, specular_color, lookup)),
        .normal = mapped_normal(material, normal, material.normal_scale, surface, lookup)};
    if constexpr (Set == MaterialSet::layered) read_layers(material, surface, lookup, inputs);
    return inputs;
}

}  // namespace triptych
