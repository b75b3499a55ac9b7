#include "render/lighting/emitters.h"

#include <tbb/parallel_for.h>

#include "kernels/material/inputs.h"
#include "kernels/sampling/lattice.h"

namespace triptych {
namespace {

/// Beyond this, the tree would take longer to build than it saves.
constexpr size_t max_emitters = size_t{1} << 22;

float mean_radiance(const SceneView& scene, const TriangleRef& triangle) {
    const MaterialView& material = scene.materials[triangle.instance->material];
    if (!material.has(TextureSlot::emission)) return average(material.emission);
    constexpr FibonacciLattice probes{34, 21};
    float sum = 0.0f;
    for (int i = 0; i < probes.count; ++i) {
        const Vec2 u = probes.point(i);
        const PointLookup lookup{scene.textures.data(), paint_at(triangle, square_to_triangle(u))};
        sum += average(emission_at(material, true, lookup));
    }
    return sum / probes.count;
}

}  // namespace

std::vector<Emitter> find_emitters(const SceneView& scene) {
    std::vector<Emitter> emitters;
    for (const InstanceView& instance : scene.instances) {
        const MaterialView& material = scene.materials[instance.material];
        if (material.unlit || !(max_component(material.emission) > 0.0f)) continue;
        if (emitters.size() + (instance.end_triangle - instance.first_triangle) > max_emitters)
            continue;
        for (uint32_t i = instance.first_triangle; i < instance.end_triangle; ++i)
            emitters.push_back({i, 0.0f});
    }
    tbb::parallel_for(size_t{0}, emitters.size(), [&](size_t i) {
        const TriangleRef triangle = triangle_in(scene, emitters[i].triangle);
        const double area = 0.5 * glm::length(DVec3(world_corners(triangle).area_normal()));
        emitters[i].intensity = static_cast<float>(area * mean_radiance(scene, triangle));
    });
    std::erase_if(emitters, [](const Emitter& emitter) { return !(emitter.intensity > 0.0f); });
    return emitters;
}

}  // namespace triptych
