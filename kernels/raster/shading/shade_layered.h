#pragma once

#include "kernels/material/bsdf.h"
#include "kernels/raster/shading/reflectance.h"
#include "kernels/raster/shading/seen_surface.h"

namespace triptych::raster {

/// What a surface does to the light along a line of sight.
struct Layer {
    Vec3 added{0.0f};
    Vec3 passed{0.0f};  ///< Of what is behind it.
    Vec2 shift{0.0f};   ///< How far refraction moves that, in pixels.
    float blur = 0.0f;  ///< The radius over which rough glass spreads it, in pixels.
};

/// Soft light on every layer of the material. Returns what reaches the eye, and sets `transmitted`.
TRIPTYCH_HOST_DEVICE inline Vec3 layered_soft_light(const ShadingContext& context,
                                                    const MaterialView& material,
                                                    const MaterialInputs& inputs,
                                                    const LitPoint<float>& point, float side,
                                                    Vec3& transmitted) {
    const AlbedoTables& tables = context.scene.albedo;
    const SoftLight<float> soft(context.lighting, point);
    const Triple<float> normal = facing_eye<float>(inputs.normal * side, point.to_eye);
    const float cosine = dot(normal, point.to_eye);
    Vec3 color(0.0f);
    float reaching = 1.0f;
    if (inputs.clearcoat > 0.0f) {
        const Triple<float> coat = facing_eye<float>(inputs.clearcoat_normal * side, point.to_eye);
        const Vec2 albedo =
            look_up_albedo(tables.ggx, dot(coat, point.to_eye), inputs.clearcoat_roughness);
        const float reflected = inputs.clearcoat * (0.04f * albedo.x + albedo.y);
        color += to_vec3(soft.glossy(coat, inputs.clearcoat_roughness)) * reflected;
        reaching -= reflected;
    }
    Vec3 sheen(0.0f);
    if (max_component(inputs.sheen_color) > 0.0f) {
        const float albedo =
            min_of(look_up_albedo(tables.sheen, cosine, inputs.sheen_roughness), 1.0f);
        sheen = inputs.sheen_color * (albedo * reaching);
        reaching *= 1.0f - max_component(inputs.sheen_color) * albedo;
    }

    const auto under_film = [&](Vec3 f0) {
        if (!(inputs.iridescence > 0.0f)) return f0;
        return glm::mix(
            f0, thin_film_f0(cosine, material.iridescence_ior, inputs.iridescence_thickness_nm, f0),
            inputs.iridescence);
    };
    const Reflectance<float> base(
        tables,
        {inputs.base_color, inputs.metallic, inputs.roughness, inputs.specular,
         under_film(inputs.base_color),
         under_film(dielectric_f0(material, inputs.specular_color, inputs.specular))},
        cosine);
    Triple<float> mirror = normal;
    float roughness = inputs.roughness;
    if (inputs.anisotropy > 0.0f) {
        // A brushed surface reflects like a bundle of threads: bend the normal round them.
        const Triple<float> thread =
            unit(cross(normal, Triple<float>(inputs.anisotropy_direction)));
        const Triple<float> round = unit(cross(cross(thread, point.to_eye), thread));
        mirror = unit(
            blend(round, normal, square(square(1.0f - inputs.anisotropy * (1.0f - roughness)))));
        roughness = max_of(roughness, 0.4f * inputs.anisotropy);
    }
    transmitted = to_vec3(base.entering) * (inputs.transmission * reaching);
    const Triple<float> scattered =
        (base.entering * (1.0f - inputs.transmission) + base.repeated) * reaching + sheen;
    return color + to_vec3(soft.diffuse(normal, scattered) +
                           soft.glossy(mirror, roughness) * base.glossy * reaching);
}

/// A solid bends the line of sight once, for its nominal thickness, and absorbs over that length.
TRIPTYCH_HOST_DEVICE inline void refract_layer(const ShadingContext& context,
                                               const SeenSurface& seen,
                                               const MaterialView& material,
                                               const MaterialInputs& inputs, bool front,
                                               Layer& layer) {
    const View& view = context.view;
    layer.blur = square(inputs.roughness) * saturate(2.0f * material.ior - 2.0f) * 0.12f *
                 to_float(view.height);
    if (!material.solid || !front) return;
    const Affine& to_world = seen.surface.triangle.instance->to_world;
    const float thickness =
        material.thickness * std::cbrt(std::abs(glm::determinant(glm::mat3(to_world))));
    const Vec3 normal = to_vec3(facing_eye<float>(inputs.normal, seen.to_eye));
    const Vec3 exit =
        seen.position + refract_through(seen.to_eye, normal, material.ior) * thickness;
    const auto on_screen = [&](Vec3 p) {
        const Vec3 clip = (p - view.eye) * glm::mat3(view.right, view.down, view.forward);
        return Vec2(clip) / (view.orthographic ? 1.0f : max_of(clip.z, 1e-30f));
    };
    layer.shift = on_screen(exit) - on_screen(seen.position);
    layer.passed *= glm::exp(-material.absorption * thickness);
}

/// Any material on any primitive. Lamps go through the tracer's own Bsdf.
TRIPTYCH_HOST_DEVICE inline Layer shade_layer(const ShadingContext& context, uint32_t instance,
                                              uint64_t key, int32_t x, int32_t y, bool occluded) {
    constexpr float min_highlight_roughness =
        0.08f;  // Or a mirror would not show a point of light.
    const SeenSurface seen = seen_surface(context, instance, key, x, y);
    const Surface& surface = seen.surface;
    const MaterialView& material = context.scene.materials[surface.triangle.instance->material];
    const bool triangle = context.geometry.instances[instance].corners == 3;
    MaterialInputs inputs = material_inputs<MaterialSet::layered>(material, surface, seen.lookup);
    const bool front = glm::dot(surface.geometric_normal, seen.to_eye) >= 0.0f;
    const float side = front ? 1.0f : -1.0f;
    if (!triangle) inputs.transmission = 0.0f;

    Layer layer{.added = inputs.base_color};
    if (!material.unlit) {
        const float baked =
            glm::mix(1.0f, read_map(material, TextureSlot::occlusion, seen.lookup).x,
                     material.occlusion_strength);
        const LitPoint<float> point{
            seen.position, surface.geometric_normal * side, surface.smooth_normal * side,
            seen.to_eye,
            min_of(baked,
                   occluded ? openness_at(context.view, context.occlusion, x, y, seen.z) : 1.0f)};
        layer.added = emission_at(material, front, seen.lookup) +
                      layered_soft_light(context, material, inputs, point, side, layer.passed);
        if (inputs.transmission > 0.0f)
            refract_layer(context, seen, material, inputs, front, layer);
        if (!context.lighting.lamps.empty()) {
            inputs.roughness = max_of(inputs.roughness, min_highlight_roughness);
            inputs.clearcoat_roughness =
                max_of(inputs.clearcoat_roughness, min_highlight_roughness);
            // Either side of glass is lit as its outside: no light inside it is known.
            inputs.normal *= side;
            inputs.clearcoat_normal *= side;
            const Bsdf<MaterialSet::layered> bsdf(context.scene.albedo, material, inputs,
                                                  surface.geometric_normal * side, seen.to_eye);
            layer.added +=
                to_vec3(lamp_light(context.lighting, point, [&](const Incidence<float>& incidence) {
                    return Triple<float>(bsdf.evaluate(to_vec3(incidence.direction)).value);
                }));
        }
    }
    if (triangle && material.alpha_mode == AlphaMode::blend) {
        const float alpha = saturate(inputs.alpha);
        layer.added *= alpha;
        layer.passed = glm::mix(Vec3(1.0f), layer.passed, alpha);
    }
    if (triangle && context.wireframe) {
        const Fragment<float> fragment(context, instance, static_cast<int32_t>(key),
                                       sample_offset<float>(context.view, x, y));
        layer.added = to_vec3(fragment.with_wireframe(layer.added));
    }
    return layer;
}

/// The opaque pixels that ShadeBasic leaves out.
struct ShadeLayered {
    ShadingContext context;

    TRIPTYCH_HOST_DEVICE void operator()(int32_t x, int32_t y) const {
        const uint64_t key = context.visibility.key(context.visibility.layout.index(x, y));
        if (key == 0) return;
        const uint32_t instance =
            instance_of(context.geometry, static_cast<uint32_t>(key) >> meshlet_bits);
        if (!context.geometry.instances[instance].layered) return;
        const Vec3 color = shade_layer(context, instance, key, x, y, true).added;
        context.frame.write(y * context.frame.width + x, Vec4(color, 1.0f),
                            edge_mark<float>(color, static_cast<int32_t>(key)));
    }
};

}  // namespace triptych::raster
