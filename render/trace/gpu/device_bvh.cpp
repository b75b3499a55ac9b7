#include "render/trace/gpu/device_bvh.h"

#include <fmt/format.h>

#include <map>

#include "kernels/core/error.h"
#include "render/trace/flattening.h"

namespace triptych {
namespace {

/// About 2 GB while the tree is built.
constexpr uint64_t max_repeated_triangles = 8'000'000;

Box world_bounds(const Box& box, const Affine& to_world) {
    const glm::mat3 reach(glm::abs(to_world[0]), glm::abs(to_world[1]), glm::abs(to_world[2]));
    const Vec3 centre = transform_point(to_world, box.centre());
    const Vec3 half = reach * (0.5f * box.extent());
    const Vec3 error = 0x1p-20f * (glm::abs(centre) + half + reach * glm::abs(box.centre()));
    return {centre - half - error, centre + half + error};
}

}  // namespace

DeviceBvh::DeviceBvh(const SceneTables& tables, const SceneView& device, cudaStream_t stream,
                     const bvh::BuildOptions& options)
    : options_(options), stream_(stream) {
    const Scene& scene = tables.scene();
    for (const Instance& instance : scene.instances) {
        view_.has_alpha_tests |= scene.materials[instance.material].alpha_mode != AlphaMode::opaque;
        view_.has_culling |= scene.materials[instance.material].culls_back_faces;
    }
    view_.instanced = flattening_cost(scene) > max_repeated_triangles;
    const bvh::BuiltTree tree = view_.instanced
                                    ? build_two_levels(tables, device)
                                    : build({device, 0, device.triangle_count}, scene.bounds);
    if (tree.depth > bvh::max_depth) {
        throw DeviceError(fmt::format("{}: its tree is {} levels deep, and the GPU path takes {}",
                                      scene.name, tree.depth, bvh::max_depth));
    }
    view_.top = tree.view;
}

bvh::BuiltTree DeviceBvh::build(const bvh::TriangleSource& source, const Box& bounds) {
    if (source.count > bvh::triangle_number_mask) {
        throw DeviceError(fmt::format("the GPU tracer takes at most {} unique triangles",
                                      uint32_t{bvh::triangle_number_mask}));
    }
    return bvh::build_triangle_tree(source, bounds, options_, storage_, stream_);
}

bvh::BuiltTree DeviceBvh::build_two_levels(const SceneTables& tables, const SceneView& device) {
    struct MeshTree {
        Box bounds;
        bvh::BuiltTree tree;
    };
    const Scene& scene = tables.scene();
    std::map<std::tuple<uint32_t, bool, bool>, MeshTree> mesh_trees;
    std::vector<bvh::TreeInstance> placed;
    uint32_t deepest = 0;
    for (size_t i = 0; i < scene.instances.size(); ++i) {
        const Instance& instance = scene.instances[i];
        const InstanceView& view = tables.view().instances[i];
        const Material& material = scene.materials[instance.material];
        bvh::TriangleSource source{device, view.first_triangle,
                                   view.end_triangle - view.first_triangle, false};

        const auto [entry, is_new] = mesh_trees.try_emplace(
            {instance.mesh, material.alpha_mode != AlphaMode::opaque, material.culls_back_faces});
        MeshTree& mesh = entry->second;
        if (is_new) {
            for (const Vec3& position : scene.mesh_of(instance).positions)
                mesh.bounds.grow(position);
            mesh.tree = build(source, mesh.bounds);
        }

        const Box bounds = world_bounds(mesh.bounds, instance.to_world);
        const glm::dmat3 linear{glm::mat3(instance.to_world)};
        // A transform that flattens its mesh has no inverse, so that copy gets a tree of its own.
        source.in_world = glm::determinant(linear) == 0.0;
        const bvh::BuiltTree tree = source.in_world ? build(source, bounds) : mesh.tree;
        if (!tree.view.nodes) continue;
        deepest = std::max(deepest, tree.depth);
        placed.push_back(
            {bounds,
             {.tree = tree.view,
              .first_triangle = view.first_triangle,
              .to_object = source.in_world ? glm::mat3(1.0f) : glm::mat3(glm::inverse(linear)),
              .translation = source.in_world ? Vec3(0.0f) : instance.to_world[3]}});
    }
    const bvh::BuiltTree top = bvh::build_instance_tree(placed, options_, storage_, stream_);
    return {top.view, top.depth + deepest};
}

}  // namespace triptych
