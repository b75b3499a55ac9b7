#pragma once

#include "kernels/light/environment.h"
#include "kernels/light/light_tree.h"
#include "kernels/material/inputs.h"
#include "kernels/trace/spawn.h"

// Next-event estimation: one sample from all the scene's light.

namespace triptych {

inline constexpr uint32_t no_emitters = 0xffffffffu;

struct LightsView {
    const LightNode* tree = nullptr;
    /// For each instance, where its triangles start in `leaf_of_emitter`, or no_emitters.
    const uint32_t* first_emitter = nullptr;
    const uint32_t* leaf_of_emitter = nullptr;  ///< Zero for a triangle that is not in the tree.
    std::span<const PunctualLight> suns;        ///< The directional lights.
    EnvironmentView environment;

    // How often each kind is sampled. They add up to 1, or to 0 if there is nothing to sample.
    float environment_chance = 0.0f;
    float sun_chance = 0.0f;
    float tree_chance = 0.0f;

    TRIPTYCH_HOST_DEVICE bool can_be_sampled() const {
        return environment_chance + sun_chance + tree_chance > 0.0f;
    }
};

struct LightSample {
    Vec3 direction{0.0f};
    Vec3 weight{0.0f};     ///< Radiance over density; zero if the sample failed.
    float pdf = infinity;  ///< Per unit solid angle; infinite for a punctual light.
    bool distant = true;
    Vec3 target{0.0f};  ///< Where the shadow ray ends, unless the light is distant.
};

/// Of a point drawn uniformly from a triangle, per unit solid angle at `distance`.
TRIPTYCH_HOST_DEVICE inline float triangle_pdf(const Corners& corners, Vec3 direction,
                                               float distance) {
    return 2.0f * square(distance) / std::abs(glm::dot(corners.area_normal(), direction));
}

TRIPTYCH_HOST_DEVICE inline LightSample sample_emissive_triangle(const SceneView& scene,
                                                                 uint32_t index, float probability,
                                                                 Vec3 point, Vec2 u) {
    const TriangleRef triangle = triangle_in(scene, index);
    const MaterialView& material = scene.materials[triangle.instance->material];
    const Corners corners = world_corners(triangle);
    const Vec2 barycentrics = square_to_triangle(u);
    const Vec3 position = corners.at(barycentrics);
    const float distance = glm::distance(position, point);
    const Vec3 direction = (position - point) / distance;
    const float pdf = probability * triangle_pdf(corners, direction, distance);
    if (!(pdf > 0.0f && pdf < infinity)) return {};

    const Vec3 normal = front_normal(triangle, corners);
    const bool front = glm::dot(normal, direction) < 0.0f;
    const PointLookup lookup{scene.textures.data(), paint_at(triangle, barycentrics)};
    Vec3 radiance = emission_at(material, front, lookup);
    if (material.alpha_mode != AlphaMode::opaque) {
        radiance *= opacity(material, base_color_at(material, lookup.paint, lookup).w);
    }
    const float clearance = plane_error(corners, normal);
    return {direction, radiance / pdf, pdf, false,
            position + normal * (front ? clearance : -clearance)};
}

TRIPTYCH_HOST_DEVICE inline LightSample sample_punctual(const PunctualLight& light,
                                                        float probability, Vec3 point) {
    const PunctualIncidence incidence = incidence_at(light, point);
    return {incidence.direction, incidence.irradiance / probability, infinity,
            light.kind == LightKind::directional, light.position};
}

TRIPTYCH_HOST_DEVICE inline LightSample sample_lights(const SceneView& scene,
                                                      const LightsView& lights, Vec3 point,
                                                      float u_choice, Vec2 u) {
    if (u_choice < lights.environment_chance) {
        const EnvironmentSample sample = sample_environment(lights.environment, u);
        const float pdf = lights.environment_chance * sample.value.pdf;
        if (!(pdf > 0.0f)) return {};
        return {sample.direction, sample.value.radiance / pdf, pdf};
    }
    u_choice -= lights.environment_chance;
    if (u_choice < lights.sun_chance) {
        const auto count = static_cast<uint32_t>(lights.suns.size());
        const float each = lights.sun_chance / static_cast<float>(count);
        const uint32_t index = glm::min(static_cast<uint32_t>(u_choice / each), count - 1);
        return sample_punctual(lights.suns[index], each, point);
    }
    if (lights.tree_chance == 0.0f) return {};

    const float u_tree =
        min_of((u_choice - lights.sun_chance) / lights.tree_chance, largest_below_one);
    const LightChoice choice = choose_light(lights.tree, point, u_tree);
    const float probability = lights.tree_chance * choice.probability;
    if (!(probability > 0.0f)) return {};
    const LightNode& leaf = lights.tree[choice.leaf];
    if (leaf.kind == LightNodeKind::punctual)
        return sample_punctual(scene.lights[leaf.index], probability, point);
    return sample_emissive_triangle(scene, leaf.index, probability, point, u);
}

/// The density with which sample_lights() would have found the emitter that a ray hit.
TRIPTYCH_HOST_DEVICE inline float emitter_pdf(const SceneView& scene, const LightsView& lights,
                                              const Surface& surface, const Ray& ray,
                                              const Hit& hit) {
    if (lights.tree_chance == 0.0f) return 0.0f;
    const InstanceView* instance = surface.triangle.instance;
    const uint32_t first = lights.first_emitter[instance - scene.instances.data()];
    if (first == no_emitters) return 0.0f;
    const uint32_t leaf = lights.leaf_of_emitter[first + (hit.triangle - instance->first_triangle)];
    const float probability =
        leaf == 0 ? 0.0f : choose_light_probability(lights.tree, ray.origin, leaf);
    if (probability == 0.0f) return 0.0f;
    return lights.tree_chance * probability * triangle_pdf(surface.corners, ray.direction, hit.t);
}

}  // namespace triptych
