#include "render/trace/reference/integrator.h"

#include <algorithm>

namespace triptych::reference {
namespace {

/// How far rays keep from a surface, as a share of the coordinates involved.
constexpr double clearance = 1e-9;

/// Veach's balance heuristic; `chosen` may be infinite.
float balance(double chosen, double other) {
    return static_cast<float>(1.0 / (1.0 + other / chosen));
}

Triangle exact_triangle(const SceneView& scene, uint32_t index) {
    const Corners corners = world_corners(triangle_in(scene, index));
    return {corners.a, corners.b, corners.c, index};
}

}  // namespace

struct Integrator::Vertex {
    const Triangle& triangle;
    const Surface& surface;
    const MaterialView& material;
    Bsdf<MaterialSet::layered> bsdf;
    DVec3 position;
    bool front;
    Vec3 absorption;  ///< Of the medium that the path arrived through.

    DVec3 origin_towards(Vec3 direction, bool transmitted) const {
        const float side = front != transmitted ? 1.0f : -1.0f;
        const double size =
            glm::length(triangle.a) + glm::length(triangle.b) + glm::length(triangle.c);
        const double height = clearance * size + terminator_lift(surface, side, direction);
        return position + DVec3(surface.geometric_normal) * (side * height);
    }

    Vec3 absorption_after(bool transmitted) const {
        if (!transmitted || !material.solid) return absorption;
        return front ? material.absorption : Vec3(0.0f);
    }
};

Integrator::Integrator(const SceneView& scene)
    : scene_(scene), bvh_(scene), emitters_(find_emitters(scene)) {
    double sum = 0.0;
    for (const Emitter& emitter : emitters_) emitter_sums_.push_back(sum += emitter.intensity);
}

float Integrator::random() {
    return to_unit_float(hash(static_cast<uint32_t>(engine_() >> 32)));
}

Vec2 Integrator::random_2d() {
    return {random(), random()};
}

Hit Integrator::trace(const Ray& ray, RayKind kind) {
    ++rays_;
    const auto counts = [&](const Hit& hit) {
        const TriangleRef triangle = triangle_in(scene_, hit.triangle->index);
        const MaterialView& material = scene_.materials[triangle.instance->material];
        if (kind != RayKind::scattered && material.culls_back_faces &&
            glm::dot(DVec3(front_normal(triangle, world_corners(triangle))), ray.direction) > 0.0) {
            return false;
        }
        if (material.alpha_mode == AlphaMode::opaque) return true;
        const PointLookup lookup{scene_.textures.data(),
                                 paint_at(triangle, Vec2(hit.barycentrics))};
        const float stopped = opacity(material, base_color_at(material, lookup.paint, lookup).w);
        return kind == RayKind::probe ? stopped >= 0.5f : stopped > random();
    };
    return bvh_.intersect(ray, std::cref(counts));
}

/// The share of light from `direction` that reaches the vertex over `distance`.
Vec3 Integrator::arriving(const Vertex& vertex, DVec3 direction, double distance) {
    const bool transmitted = glm::dot(Vec3(direction), vertex.bsdf.normal()) < 0.0f;
    const DVec3 origin = vertex.origin_towards(direction, transmitted);
    if (distance == infinity) return Vec3(trace({origin, direction}).triangle ? 0.0f : 1.0f);
    const DVec3 target = vertex.position + direction * distance;
    if (trace({origin, target - origin, 1.0 - 1e-7}).triangle) return Vec3(0.0f);
    return glm::exp(-vertex.absorption_after(transmitted) * static_cast<float>(distance));
}

double Integrator::emitter_pdf(size_t emitter, DVec3 direction, double distance) const {
    const Triangle t = exact_triangle(scene_, emitters_[emitter].triangle);
    const double seen_area = 0.5 * std::abs(glm::dot(glm::cross(t.b - t.a, t.c - t.a), direction));
    return emitters_[emitter].intensity / emitter_sums_.back() * distance * distance / seen_area;
}

Vec3 Integrator::light_from_emitter(const Vertex& vertex) {
    if (emitters_.empty()) return Vec3(0.0f);
    const size_t index = std::ranges::upper_bound(emitter_sums_, random() * emitter_sums_.back()) -
                         emitter_sums_.begin();
    Vec2 barycentrics = random_2d();
    if (barycentrics.x + barycentrics.y > 1.0f) barycentrics = 1.0f - barycentrics;
    const DVec3 offset =
        exact_triangle(scene_, emitters_[index].triangle).at(barycentrics) - vertex.position;
    const double distance = glm::length(offset);
    const DVec3 direction = offset / distance;
    const double pdf = emitter_pdf(index, direction, distance);

    const Surface lamp = surface_at(triangle_in(scene_, emitters_[index].triangle), barycentrics);
    const MaterialView& material = scene_.materials[lamp.triangle.instance->material];
    const PointLookup lookup{scene_.textures.data(), lamp.paint};
    const bool front = glm::dot(DVec3(lamp.geometric_normal), direction) < 0.0;
    const Vec3 radiance = emission_at(material, front, lookup) *
                          opacity(material, base_color_at(material, lamp.paint, lookup).w);
    const BsdfValue scattered = vertex.bsdf.evaluate(direction);
    const Vec3 unshadowed = radiance * scattered.value / static_cast<float>(pdf + scattered.pdf);
    return max_component(unshadowed) > 0.0f ? unshadowed * arriving(vertex, direction, distance)
                                            : Vec3(0.0f);
}

Vec3 Integrator::light_from_environment(const Vertex& vertex) {
    if (!context_.lights.environment.row_cdf) return Vec3(0.0f);
    const EnvironmentSample sky = sample_environment(context_.lights.environment, random_2d());
    const BsdfValue scattered = vertex.bsdf.evaluate(sky.direction);
    const Vec3 unshadowed = sky.value.radiance * scattered.value / (sky.value.pdf + scattered.pdf);
    return max_component(unshadowed) > 0.0f ? unshadowed * arriving(vertex, sky.direction, infinity)
                                            : Vec3(0.0f);
}

Vec3 Integrator::light_from_punctual(const Vertex& vertex) {
    if (scene_.lights.empty()) return Vec3(0.0f);
    const auto count = static_cast<double>(scene_.lights.size());
    const PunctualIncidence light =
        incidence_at(scene_.lights[static_cast<size_t>(random() * count)], vertex.position);
    const Vec3 unshadowed =
        light.irradiance * vertex.bsdf.evaluate(light.direction).value * static_cast<float>(count);
    return max_component(unshadowed) > 0.0f
               ? unshadowed * arriving(vertex, light.direction, light.distance)
               : Vec3(0.0f);
}

/// What a surface that was hit sends back along the ray, less the share that light samples cover.
Vec3 Integrator::emitted(const Surface& surface, const Ray& ray, const Hit& hit,
                         float scatter_pdf) const {
    const MaterialView& material = scene_.materials[surface.triangle.instance->material];
    const PointLookup lookup{scene_.textures.data(), surface.paint};
    if (material.unlit) return base_color_at(material, surface.paint, lookup);
    const Vec3 radiance = emission_at(
        material, glm::dot(DVec3(surface.geometric_normal), ray.direction) < 0.0, lookup);
    const auto found =
        std::ranges::lower_bound(emitters_, hit.triangle->index, {}, &Emitter::triangle);
    if (found == emitters_.end() || found->triangle != hit.triangle->index) return radiance;
    return radiance *
           balance(scatter_pdf, emitter_pdf(found - emitters_.begin(), ray.direction, hit.t));
}

Vec4 Integrator::sample_pixel(uint32_t x, uint32_t y, uint32_t sample,
                              std::vector<PathVertex>* log) {
    engine_.seed(uint64_t{hash(context_.seed, (y << 16) | x)} << 32 | hash(sample));
    const Vec2 film = Vec2(x, y) + random_2d();
    const triptych::Ray start = camera_ray(context_.camera, film, square_to_disk(random_2d()));
    Ray ray{start.origin, start.direction};
    Vec3 radiance(0.0f), throughput(1.0f), absorption(0.0f);
    float scatter_pdf = infinity;

    for (uint32_t depth = 0;; ++depth) {
        PathVertex unlogged;
        PathVertex& entry = log ? log->emplace_back() : unlogged;
        const Hit hit = trace(ray, depth == 0 ? RayKind::camera : RayKind::scattered);
        if (!hit.triangle) {
            const EnvironmentValue sky =
                environment_towards(context_.lights.environment, ray.direction);
            entry = {.position = ray.direction, .throughput = throughput};
            if (depth > 0 || !context_.transparent)
                entry.radiance = throughput * sky.radiance * balance(scatter_pdf, sky.pdf);
            return {radiance + entry.radiance, depth > 0 ? 1.0f : 0.0f};
        }

        throughput *= glm::exp(-absorption * static_cast<float>(hit.t));
        const Surface surface =
            surface_at(triangle_in(scene_, hit.triangle->index), hit.barycentrics);
        const uint32_t material_index = surface.triangle.instance->material;
        const MaterialView& material = scene_.materials[material_index];
        entry = {hit.triangle->index, instance_of(scene_, hit.triangle->index),
                 material_index,      hit.triangle->at(hit.barycentrics),
                 throughput,          throughput * emitted(surface, ray, hit, scatter_pdf)};
        if (material.unlit || depth >= context_.bounces) return {radiance + entry.radiance, 1.0f};

        const Vec3 to_eye = -ray.direction;
        const PointLookup lookup{scene_.textures.data(), surface.paint};
        const MaterialInputs inputs =
            material_inputs<MaterialSet::layered>(material, surface, lookup);
        const Vertex vertex{
            *hit.triangle,  surface,
            material,       {scene_.albedo, material, inputs, surface.geometric_normal, to_eye},
            entry.position, glm::dot(surface.geometric_normal, to_eye) >= 0.0f,
            absorption};
        entry.radiance += throughput * light_from_emitter(vertex);
        entry.radiance += throughput * light_from_environment(vertex);
        entry.radiance += throughput * light_from_punctual(vertex);
        radiance += entry.radiance;

        const float u_lobe = random();
        const BsdfSample scattered = vertex.bsdf.sample(u_lobe, random_2d());
        throughput *= scattered.weight;
        const float survival = depth < 3 ? 1.0f : min_of(3.0f * max_component(throughput), 1.0f);
        if (!(max_component(throughput) > 0.0f) || random() >= survival) return {radiance, 1.0f};
        throughput /= survival;
        entry.transmitted = scattered.transmitted;
        scatter_pdf = scattered.pdf;
        absorption = vertex.absorption_after(scattered.transmitted);
        ray = {vertex.origin_towards(scattered.direction, scattered.transmitted),
               scattered.direction};
    }
}

Vec4 Integrator::probe_pixel(uint32_t x, uint32_t y, Aov aov) {
    const triptych::Ray ray = camera_ray(context_.camera, Vec2(x, y) + 0.5f);
    const Hit hit = trace({ray.origin, ray.direction}, RayKind::probe);
    if (aov == Aov::cost) return cost_value(hit.tests);
    if (!hit.triangle) return Vec4(0.0f);
    return probe_value(scene_, aov, ray,
                       {static_cast<float>(hit.t), hit.barycentrics, hit.triangle->index});
}

}  // namespace triptych::reference
