#pragma once

#include "kernels/material/bsdf.h"
#include "kernels/raster/shading/layer_stack.h"
#include "kernels/raster/shading/seen_surface.h"
#include "kernels/sampling/hash.h"
#include "kernels/scene/smoothing.h"

namespace triptych::raster {

/// What a surface does to the light along a line of sight.
struct Layer {
    Vec3 added{0.0f};
    Vec3 passed{0.0f};  ///< Of what is behind it.
    Vec2 shift{0.0f};   ///< How far refraction moves that, in pixels.
    float blur = 0.0f;  ///< The radius over which rough glass spreads it, in pixels.
};

/// Sheen and anisotropy have lobes of their own shape, for which lamps use the tracer's Bsdf.
TRIPTYCH_HOST_DEVICE inline Triple<float> bsdf_under_lamps(const ShadingContext& context,
                                                           const MaterialView& material,
                                                           MaterialInputs inputs,
                                                           const LitPoint<float>& point) {
    constexpr float min_roughness = 0.08f;  // Or a mirror would not show a point of light.
    inputs.roughness = max_of(inputs.roughness, min_roughness);
    inputs.clearcoat_roughness = max_of(inputs.clearcoat_roughness, min_roughness);
    const Bsdf<MaterialSet::layered> bsdf(context.scene.albedo, material, inputs,
                                          to_vec3(point.geometric_normal), to_vec3(point.to_eye));
    return lamp_light(context.lighting, point,
                      [&](const Lamp& /*lamp*/, const Incidence<float>& incidence) {
                          return Triple<float>(bsdf.evaluate(to_vec3(incidence.direction)).value);
                      });
}

/// Each face of a solid turns the line of sight as a thin prism would, so the two faces of a pane
/// cancel out and those of a ball make a lens. It absorbs over its nominal thickness.
TRIPTYCH_HOST_DEVICE inline void refract_layer(const ShadingContext& context,
                                               const SeenSurface& seen,
                                               const MaterialView& material,
                                               const MaterialInputs& inputs, bool front,
                                               float depth_behind, Layer& layer) {
    const View& view = context.view;
    layer.blur = square(inputs.roughness) * saturate(2.0f * material.ior - 2.0f) * 0.2f *
                 to_float(view.height);
    if (!material.solid) return;
    const Affine& to_world = seen.surface.triangle.instance->to_world;
    const float thickness =
        material.thickness * std::cbrt(std::abs(glm::determinant(glm::mat3(to_world))));
    if (front) layer.passed *= glm::exp(-material.absorption * thickness);

    const Vec3 normal = to_vec3(facing_eye<float>(inputs.normal, seen.to_eye));
    const Vec3 turn =
        (refract_through(seen.to_eye, normal, material.ior) + seen.to_eye) * (front ? 1.0f : -1.0f);
    const Vec3 sideways = turn - seen.to_eye * glm::dot(turn, seen.to_eye);
    const float z_behind = depth_behind > 0.0f ? depth_to_z(view, depth_behind) : 2.0f * seen.z;
    const float lever = view.orthographic     ? z_behind - seen.z
                        : depth_behind > 0.0f ? 1.0f - seen.z / z_behind
                                              : 1.0f;
    layer.shift = Vec2(glm::dot(sideways, view.right), glm::dot(sideways, view.down)) * lever;
}

/// Any material on any primitive: the opaque surface at a pixel, or a translucent one before it.
TRIPTYCH_HOST_DEVICE inline Layer shade_layer(const ShadingContext& context, uint32_t instance,
                                              uint64_t key, int32_t x, int32_t y) {
    const SeenSurface seen = seen_surface(context, instance, key, x, y);
    const Surface& surface = seen.surface;
    const MaterialView& material = context.scene.materials[surface.triangle.instance->material];
    const bool triangle = context.geometry.instances[instance].corners == 3;
    const uint64_t opaque = context.visibility.key(context.visibility.layout.index(x, y));
    const bool front = glm::dot(surface.geometric_normal, seen.to_eye) >= 0.0f;
    const float side = front ? 1.0f : -1.0f;
    MaterialInputs inputs = material_inputs<MaterialSet::layered>(material, surface, seen.lookup);
    inputs.normal *= side;
    inputs.clearcoat_normal *= side;
    if (!triangle) inputs.transmission = 0.0f;

    Layer layer{.added = inputs.base_color};
    if (!material.unlit) {
        const float baked =
            glm::mix(1.0f, read_map(material, TextureSlot::occlusion, seen.lookup).x,
                     material.occlusion_strength);
        const float found =
            key == opaque ? openness_at(context.view, context.occlusion, x, y, seen.z) : 1.0f;
        const LitPoint<float> point{seen.position,
                                    surface.geometric_normal * side,
                                    surface.smooth_normal * side,
                                    seen.to_eye,
                                    min_of(baked, found),
                                    terminator_lift(surface, side, Vec3(0.0f))};
        const LayerStack stack(context.scene.albedo, material, inputs, seen.to_eye);
        layer.added = emission_at(material, front, seen.lookup) +
                      to_vec3(stack.under_soft_light(context.lighting, point));
        layer.passed = stack.transmitted();
        const bool shaped = inputs.anisotropy > 0.0f || max_component(inputs.sheen_color) > 0.0f;
        layer.added += to_vec3(shaped ? bsdf_under_lamps(context, material, inputs, point)
                                      : stack.under_lamps(context.lighting, point));
        if (inputs.transmission > 0.0f)
            refract_layer(context, seen, material, inputs, front, key_depth(opaque), layer);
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
        const Vec3 color = shade_layer(context, instance, key, x, y).added;
        write_pixel(context.frame, x, y,
                    {color, 1.0f, static_cast<int32_t>(hash(static_cast<uint32_t>(key)))});
    }
};

}  // namespace triptych::raster
