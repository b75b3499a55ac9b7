#include "render/raster/lighting/lamps.h"

#include <algorithm>
#include <optional>

#include "kernels/core/frame.h"

namespace triptych::raster {
namespace {

constexpr size_t most_glowing_lamps = 8;

/// Triangles to look at in all: a scene where thousands of things glow has no few main lamps.
constexpr uint64_t triangle_budget = 1 << 20;

/// A rectangle of the same area with the same proportions as a flat mesh, going by the second
/// moments of its triangles.
std::array<Vec3, 2> fit_rectangle(const InstanceView& instance, Vec3 centre, Vec3 flat_area) {
    const Corners first = world_corners(triangle_in(instance, 0));
    // A square has no longest axis; it should come out along its own sides.
    const Vec3 side = glm::distance(first.a, first.b) < glm::distance(first.a, first.c)
                          ? first.b - first.a
                          : first.c - first.a;
    const Frame frame = frame_around(glm::normalize(flat_area), side);
    const float area = glm::length(flat_area);
    glm::mat2 moments(0.0f);
    for (uint32_t i = 0; i < instance.end_triangle - instance.first_triangle; ++i) {
        const Corners corners = world_corners(triangle_in(instance, i));
        const float share = glm::length(corners.area_normal()) / area;
        for (const Vec2 middle : {Vec2(0.5f, 0.0f), Vec2(0.0f, 0.5f), Vec2(0.5f)}) {
            const Vec2 p = Vec2(frame.to_local(corners.at(middle) - centre)) / std::sqrt(area);
            moments += glm::outerProduct(p, p) * share;
        }
    }
    const float mean = 0.5f * (moments[0].x + moments[1].y);
    const Vec2 skew(0.5f * (moments[0].x - moments[1].y), moments[0].y);
    const float angle = glm::length(skew) > 1e-3f * mean ? 0.5f * std::atan2(skew.y, skew.x) : 0.0f;
    const float stretch = std::pow(
        (mean + glm::length(skew)) / max_of(mean - glm::length(skew), 1e-6f * mean), 0.25f);
    const Vec3 along =
        frame.to_world({std::cos(angle), std::sin(angle), 0.0f}) * (0.5f * std::sqrt(area));
    return {along * stretch, glm::cross(frame.normal, along) / stretch};
}

/// Nothing if the mesh is too spread out to pass for one source.
std::optional<Lamp> as_lamp(const SceneView& scene, uint32_t index, float scene_size) {
    const InstanceView& instance = scene.instances[index];
    const MaterialView& material = scene.materials[instance.material];
    Box box;
    DVec3 flat(0.0), centre(0.0);
    double area = 0.0;
    for (uint32_t i = 0; i < instance.end_triangle - instance.first_triangle; ++i) {
        const Corners corners = world_corners(triangle_in(instance, i));
        const DVec3 normal = DVec3(corners.area_normal()) * (instance.mirrored ? -0.5 : 0.5);
        for (const Vec3& corner : {corners.a, corners.b, corners.c}) box.grow(corner);
        flat += normal;
        area += glm::length(normal);
        centre += DVec3(corners.at(Vec2(1.0f / 3.0f))) * glm::length(normal);
    }
    const float size = box.diagonal();
    if (!(area > 0.02 * square(size)) || size > 0.35f * scene_size) return std::nullopt;

    const auto round_area = static_cast<float>(0.25 * (area - glm::length(flat)));
    const float radius = std::sqrt((static_cast<float>(glm::length(flat)) + round_area) * inv_pi);
    // Just clear of the ceiling or wall that a panel may lie in.
    const Vec3 clearance =
        material.emits_from_back ? Vec3(0.0f) : Vec3(flat / area) * (0.02f * radius);
    return Lamp{
        .light = {.position = Vec3(centre / area) + clearance, .intensity = material.emission},
        .radius = radius,
        .flat_area = Vec3(flat),
        .round_area = round_area,
        .half_sides = round_area < 0.01 * area ? fit_rectangle(instance, centre / area, flat)
                                               : std::array<Vec3, 2>{},
        .two_sided = material.emits_from_back,
        .instance = index};
}

/// Roughly the light that it puts into the scene.
float power(const Lamp& lamp, float scene_size) {
    const float intensity = average(lamp.light.intensity);
    if (lamp.light.kind == LightKind::directional) return intensity * square(scene_size);
    return intensity * pi * (4.0f * lamp.round_area + glm::length(lamp.flat_area));
}

}  // namespace

std::vector<Lamp> find_lamps(const SceneTables& tables) {
    const SceneView& scene = tables.view();
    const float scene_size = tables.scene().bounds.diagonal();
    const auto brightest_first = [&](std::vector<Lamp>& lamps) {
        std::ranges::stable_sort(lamps, std::greater(),
                                 [&](const Lamp& lamp) { return power(lamp, scene_size); });
    };

    std::vector<Lamp> lamps;
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < scene.instances.size(); ++i) {
        const InstanceView& instance = scene.instances[i];
        const MaterialView& material = scene.materials[instance.material];
        if (max_component(material.emission) <= 0.0f || material.has(TextureSlot::emission) ||
            material.alpha_mode != AlphaMode::opaque || material.unlit)
            continue;
        triangles += instance.end_triangle - instance.first_triangle;
        if (triangles > triangle_budget) break;
        if (const std::optional<Lamp> lamp = as_lamp(scene, i, scene_size)) lamps.push_back(*lamp);
    }
    brightest_first(lamps);
    lamps.resize(std::min(lamps.size(), most_glowing_lamps));
    for (const PunctualLight& light : scene.lights) lamps.push_back({.light = light});
    brightest_first(lamps);
    return lamps;
}

}  // namespace triptych::raster
