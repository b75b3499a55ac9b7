#include "render/lighting/light_tables.h"

#include "render/lighting/emitters.h"
#include "render/lighting/light_tree_builder.h"

namespace triptych {
namespace {

LightLeaf triangle_leaf(const SceneView& scene, const Emitter& emitter) {
    const TriangleRef triangle = triangle_in(scene, emitter.triangle);
    const Corners corners = world_corners(triangle);
    LightBounds bounds{.axis = front_normal(triangle, corners), .intensity = emitter.intensity};
    for (const Vec3& corner : {corners.a, corners.b, corners.c}) bounds.box.grow(corner);
    if (scene.materials[triangle.instance->material].emits_from_back) bounds.spread_radians = pi;
    return {bounds, LightNodeKind::triangle, emitter.triangle};
}

LightLeaf punctual_leaf(const PunctualLight& light, uint32_t index) {
    const bool one_sided = light.kind == LightKind::spot && light.cos_outer_cone > 0.1f;
    return {{{light.position, light.position},
             light.direction,
             one_sided ? 0.0f : pi,
             average(light.intensity)},
            LightNodeKind::punctual,
            index};
}

}  // namespace

LightTables::LightTables(const SceneTables& tables) {
    const SceneView& scene = tables.view();
    std::vector<LightLeaf> leaves;
    for (const Emitter& emitter : find_emitters(scene))
        leaves.push_back(triangle_leaf(scene, emitter));
    for (uint32_t i = 0; i < scene.lights.size(); ++i) {
        const PunctualLight& light = scene.lights[i];
        if (!(average(light.intensity) > 0.0f)) continue;
        if (light.kind == LightKind::directional) {
            suns_.push_back(light);
            sun_irradiance_ += average(light.intensity);
        } else {
            leaves.push_back(punctual_leaf(light, i));
        }
    }
    tree_ = build_light_tree(std::move(leaves));
    if (tree_.empty()) return;
    const float typical_distance = max_of(0.25f * tables.scene().bounds.diagonal(), 1e-15f);
    tree_irradiance_ = max_of(tree_[light_tree_root].intensity / square(typical_distance), 1e-30f);
    index_emitters(scene);
}

void LightTables::index_emitters(const SceneView& scene) {
    first_emitter_.assign(scene.instances.size(), no_emitters);
    for (uint32_t node = light_tree_root; node < tree_.size(); ++node) {
        if (tree_[node].kind != LightNodeKind::triangle) continue;
        const uint32_t triangle = tree_[node].index;
        const uint32_t index = instance_of(scene, triangle);
        const InstanceView& instance = scene.instances[index];
        if (first_emitter_[index] == no_emitters) {
            first_emitter_[index] = static_cast<uint32_t>(leaf_of_emitter_.size());
            leaf_of_emitter_.resize(leaf_of_emitter_.size() +
                                    (instance.end_triangle - instance.first_triangle));
        }
        leaf_of_emitter_[first_emitter_[index] + (triangle - instance.first_triangle)] = node;
    }
}

LightsView LightTables::with_environment(LightsView lights,
                                         const EnvironmentView& environment) const {
    // The estimates ignore what is in the way, so they are flattened, and no kind is starved.
    constexpr float least_share = 0.15f;
    const Vec3 weights =
        glm::sqrt(Vec3(environment.sampled_irradiance, sun_irradiance_, tree_irradiance_));
    const Vec3 floored =
        glm::sign(weights) * max_of(weights, Vec3(least_share * max_component(weights)));
    const float total = floored.x + floored.y + floored.z;
    lights.environment = environment;
    if (total > 0.0f) {
        lights.environment_chance = floored.x / total;
        lights.sun_chance = floored.y / total;
        lights.tree_chance = floored.z / total;
    }
    return lights;
}

}  // namespace triptych
