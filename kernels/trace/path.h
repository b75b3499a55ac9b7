#pragma once

#include "kernels/film/aov_value.h"
#include "kernels/light/lights.h"
#include "kernels/material/bsdf.h"
#include "kernels/sampling/sobol.h"
#include "kernels/scene/camera.h"
#include "kernels/scene/smoothing.h"

// The path tracer, less the tracing: how a path starts, and what happens where its ray lands. The
// GPU and CPU paths differ only in how they batch these calls and find the hits.

namespace triptych {

/// Everything that is the same for all paths of a picture.
struct TraceContext {
    SceneView scene;
    LightsView lights;
    CameraView camera;
    uint32_t seed = 0;
    uint32_t bounces = 0;
    bool transparent = false;
};

inline constexpr uint32_t no_medium = 0xffffffffu;

struct PathState {
    Vec3 throughput{1.0f};
    float pdf = infinity;  ///< Of the last direction; infinite where no light sample competed.
    uint32_t medium = no_medium;  ///< The material of the solid that the ray is inside.
};

/// The outcome of one vertex. Radiances are already multiplied by the path's throughput.
struct PathStep {
    Vec3 radiance{0.0f};
    bool casts_shadow_ray = false;
    Ray shadow_ray;
    Vec3 unshadowed{0.0f};  ///< Adds to the pixel if the shadow ray gets through.
    bool continues = false;
    Ray next_ray;
};

/// Which of the sampler's dimensions each decision draws from.
namespace dimension {
enum Camera : uint32_t { pixel, lens, camera_count };
enum Vertex : uint32_t { light_choice, light_point, lobe, direction, roulette, vertex_count };

TRIPTYCH_HOST_DEVICE inline uint32_t at(uint32_t depth, Vertex decision) {
    return camera_count + depth * vertex_count + decision;
}
}  // namespace dimension

TRIPTYCH_HOST_DEVICE inline SobolSampler path_sampler(const TraceContext& context, uint32_t x,
                                                      uint32_t y, uint32_t sample) {
    return {context.seed, (y << 16) | x, sample};
}

TRIPTYCH_HOST_DEVICE inline Ray start_path(const CameraView& camera, uint32_t x, uint32_t y,
                                           const SobolSampler& sampler) {
    const Vec2 lens =
        camera.lens_radius > 0.0f ? square_to_disk(sampler.get_2d(dimension::lens)) : Vec2(0.0f);
    return camera_ray(camera, Vec2(x, y) + sampler.get_2d(dimension::pixel), lens);
}

TRIPTYCH_HOST_DEVICE inline Vec3 transmittance(const SceneView& scene, uint32_t medium,
                                               float distance) {
    if (medium == no_medium) return Vec3(1.0f);
    return glm::exp(-scene.materials[medium].absorption * distance);
}

/// Russian roulette: the chance that a path goes on after scattering at `depth`.
TRIPTYCH_HOST_DEVICE inline float survival_chance(const SceneView& scene, const PathState& path,
                                                  uint32_t depth) {
    if (depth == 0) return 1.0f;
    // Inside a solid, throughput is low by a factor that the way out restores.
    const float restored =
        path.medium == no_medium ? 1.0f : square(scene.materials[path.medium].ior);
    const float strength = max_component(path.throughput) * restored;
    // Early bounces still carry much of a dim room's light, and are kept more readily.
    return min_of(depth < 3 ? 2.0f * std::sqrt(strength) : 2.0f * strength, 1.0f);
}

/// A surface point that a path scatters from.
template <MaterialSet Set>
class Scatterer {
public:
    TRIPTYCH_HOST_DEVICE Scatterer(const SceneView& scene, const Surface& surface,
                                   const PointLookup& lookup, Vec3 to_eye)
        : surface_(surface),
          material_(scene.materials[surface.triangle.instance->material]),
          bsdf_(scene.albedo, material_, material_inputs<Set>(material_, surface, lookup),
                surface.geometric_normal, to_eye),
          position_(interior_point(surface.corners, surface.barycentrics)),
          clearance_(plane_error(surface.corners, surface.geometric_normal)),
          eye_side_(glm::dot(surface.geometric_normal, to_eye) >= 0.0f ? 1.0f : -1.0f) {}

    TRIPTYCH_HOST_DEVICE void connect_to_light(const TraceContext& context,
                                               const SobolSampler& sampler, uint32_t depth,
                                               const PathState& path, PathStep& step) const {
        const LightsView& lights = context.lights;
        if (!lights.can_be_sampled() || !bsdf_.has_spread()) return;
        const float u_choice = lights.environment_chance == 1.0f
                                   ? 0.0f
                                   : sampler.get_1d(dimension::at(depth, dimension::light_choice));
        const LightSample light =
            sample_lights(context.scene, lights, position_, u_choice,
                          sampler.get_2d(dimension::at(depth, dimension::light_point)));
        if (!(max_component(light.weight) > 0.0f)) return;
        const BsdfValue scattered = bsdf_.evaluate(light.direction);
        step.unshadowed =
            path.throughput * scattered.value * light.weight * mis_weight(light.pdf, scattered.pdf);
        if (!(max_component(step.unshadowed) > 0.0f)) return;

        const bool transmitted = layered && glm::dot(light.direction, bsdf_.normal()) < 0.0f;
        const Vec3 origin = origin_towards(light.direction, transmitted);
        step.shadow_ray =
            light.distant ? Ray{origin, 0.0f, light.direction} : ray_to(origin, light.target);
        step.casts_shadow_ray = step.shadow_ray.t_max > 0.0f;
        if (layered && !light.distant) {
            step.unshadowed *= transmittance(context.scene, medium_after(path, transmitted),
                                             step.shadow_ray.t_max);
        }
    }

    TRIPTYCH_HOST_DEVICE void extend_path(const TraceContext& context, const SobolSampler& sampler,
                                          uint32_t depth, PathState& path, PathStep& step) const {
        const BsdfSample sample =
            bsdf_.sample(sampler.get_1d(dimension::at(depth, dimension::lobe)),
                         sampler.get_2d(dimension::at(depth, dimension::direction)));
        path = {path.throughput * sample.weight, sample.pdf,
                medium_after(path, sample.transmitted)};
        if (!(max_component(path.throughput) > 0.0f) || !is_finite(sample.direction)) return;
        const float survival = survival_chance(context.scene, path, depth);
        if (survival < 1.0f) {
            if (sampler.get_1d(dimension::at(depth, dimension::roulette)) >= survival) return;
            path.throughput /= survival;
        }
        step.next_ray = {origin_towards(sample.direction, sample.transmitted), 0.0f,
                         sample.direction};
        step.continues = true;
    }

private:
    static constexpr bool layered = Set == MaterialSet::layered;

    /// The side follows the lobe, not the direction: a reflection that a shading normal sends into
    /// the surface hits it again from outside, and neither leaks nor vanishes.
    TRIPTYCH_HOST_DEVICE Vec3 origin_towards(Vec3 direction, bool transmitted) const {
        const float side = transmitted ? -eye_side_ : eye_side_;
        const float height = clearance_ + terminator_lift(surface_, side, direction);
        return position_ + surface_.geometric_normal * (side * height);
    }

    TRIPTYCH_HOST_DEVICE uint32_t medium_after(const PathState& path, bool transmitted) const {
        if constexpr (!layered) return no_medium;
        if (!transmitted || !material_.solid) return path.medium;
        return eye_side_ > 0.0f ? surface_.triangle.instance->material : no_medium;
    }

    const Surface& surface_;
    const MaterialView& material_;
    Bsdf<Set> bsdf_;
    Vec3 position_;
    float clearance_;
    float eye_side_;
};

/// Takes a path past the end of its ray, which has had `depth` scattering events before it.
template <MaterialSet Set>
TRIPTYCH_HOST_DEVICE PathStep advance_path(const TraceContext& context, const SobolSampler& sampler,
                                           uint32_t depth, const Ray& ray, const Hit& hit,
                                           PathState& path) {
    const SceneView& scene = context.scene;
    const LightsView& lights = context.lights;
    PathStep step;
    if (!hit.found()) {
        if (depth == 0 && context.transparent) return step;
        const EnvironmentValue sky = environment_towards(lights.environment, ray.direction);
        step.radiance = path.throughput * sky.radiance *
                        mis_weight(path.pdf, lights.environment_chance * sky.pdf);
        return step;
    }

    if constexpr (Set == MaterialSet::layered)
        path.throughput *= transmittance(scene, path.medium, hit.t);
    const Surface surface = surface_at(triangle_in(scene, hit.triangle), hit.barycentrics);
    const MaterialView& material = scene.materials[surface.triangle.instance->material];
    const PointLookup lookup{scene.textures.data(), surface.paint};
    if (material.unlit) {
        step.radiance = path.throughput * Vec3(base_color_at(material, surface.paint, lookup));
        return step;
    }

    const Vec3 emitted =
        emission_at(material, glm::dot(surface.geometric_normal, ray.direction) < 0.0f, lookup);
    if (max_component(emitted) > 0.0f) {
        const float rival =
            path.pdf < infinity ? emitter_pdf(scene, lights, surface, ray, hit) : 0.0f;
        step.radiance = path.throughput * emitted * mis_weight(path.pdf, rival);
    }
    if (depth >= context.bounces) return step;

    const Scatterer<Set> scatterer(scene, surface, lookup, -ray.direction);
    scatterer.connect_to_light(context, sampler, depth, path, step);
    scatterer.extend_path(context, sampler, depth, path, step);
    return step;
}

/// The film value of Aov::cost.
TRIPTYCH_HOST_DEVICE inline Vec4 cost_value(uint32_t tests) {
    return {Vec3(static_cast<float>(tests)), 1.0f};
}

/// The film value of any other debug view, where a probe ray landed.
TRIPTYCH_HOST_DEVICE inline Vec4 probe_value(const SceneView& scene, Aov aov, const Ray& ray,
                                             const Hit& hit) {
    if (!hit.found()) return Vec4(0.0f);
    const Surface surface = surface_at(triangle_in(scene, hit.triangle), hit.barycentrics);
    const PointLookup lookup{scene.textures.data(), surface.paint};
    return {aov_value(aov, scene, surface, hit.triangle, -ray.direction, hit.t, lookup), 1.0f};
}

}  // namespace triptych
