#include "render/trace/tree_plan.h"

#include <fmt/format.h>

#include <map>

#include "kernels/core/error.h"
#include "render/scene/bounds.h"

namespace triptych {
namespace {

using bvh::TreePlan;

Box world_bounds(const Box& box, const Affine& to_world) {
    const glm::mat3 reach(glm::abs(to_world[0]), glm::abs(to_world[1]), glm::abs(to_world[2]));
    const Vec3 centre = transform_point(to_world, box.centre());
    const Vec3 half = reach * (0.5f * box.extent());
    const Vec3 error = 0x1p-20f * (glm::abs(centre) + half + reach * glm::abs(box.centre()));
    return {centre - half - error, centre + half + error};
}

TreePlan plan_two_levels(const SceneTables& tables, const SceneView& view) {
    const Scene& scene = tables.scene();
    TreePlan plan;
    // A part's triangles carry their material's flags, so those are part of the key.
    std::map<std::tuple<uint32_t, bool, bool>, uint32_t> part_of_mesh;
    for (size_t i = 0; i < scene.instances.size(); ++i) {
        const Instance& instance = scene.instances[i];
        const uint32_t first = tables.view().instances[i].first_triangle;
        const uint32_t count = tables.view().instances[i].end_triangle - first;
        if (count == 0) continue;

        const Material& material = scene.materials[instance.material];
        const std::tuple key{instance.mesh, material.alpha_mode != AlphaMode::opaque,
                             material.culls_back_faces};
        const auto [entry, is_new] = part_of_mesh.try_emplace(key, plan.parts.size());
        if (is_new)
            plan.parts.push_back(
                {{view, first, count, false}, bounds_of(scene.mesh_of(instance).positions)});

        const Box bounds = world_bounds(plan.parts[entry->second].bounds, instance.to_world);
        if (glm::determinant(glm::dmat3(glm::mat3(instance.to_world))) != 0.0) {
            plan.placements.push_back({entry->second, first, instance.to_world, bounds});
        } else {
            // A transform that flattens its mesh has no inverse, so that copy gets its own tree.
            plan.placements.push_back(
                {static_cast<uint32_t>(plan.parts.size()), first, Affine(1.0f), bounds});
            plan.parts.push_back({{view, first, count, true}, bounds});
        }
    }
    return plan;
}

}  // namespace

TreePlan plan_trees(const SceneTables& tables, const SceneView& view, uint64_t max_repeats) {
    const Scene& scene = tables.scene();
    uint64_t unique = 0;
    for (const auto& mesh : scene.meshes) unique += mesh->primitive_count();
    TreePlan plan = view.triangle_count > 2 * unique + max_repeats
                        ? plan_two_levels(tables, view)
                        : TreePlan{{{{view, 0, view.triangle_count}, scene.bounds}}};
    for (const TreePlan::Part& part : plan.parts) {
        if (part.source.count <= triangle_number_mask) continue;
        throw Error(fmt::format("{}: the tracer takes at most {} unique triangles", scene.name,
                                uint32_t{triangle_number_mask}));
    }
    for (const Instance& instance : scene.instances) {
        plan.has_alpha_tests |= scene.materials[instance.material].alpha_mode != AlphaMode::opaque;
        plan.has_culling |= scene.materials[instance.material].culls_back_faces;
    }
    return plan;
}

}  // namespace triptych
