#include "render/bench/bench_scene.h"

#include <fmt/format.h>

#include "kernels/core/error.h"

namespace triptych {

std::shared_ptr<const Scene> bare_geometry(const Scene& scene) {
    auto bare = std::make_shared<Scene>(scene);
    std::erase_if(bare->instances, [&](const Instance& instance) {
        return scene.mesh_of(instance).topology != Topology::triangles;
    });
    bare->materials.assign(scene.materials.size(), Material{});
    bare->textures.clear();
    return bare;
}

std::shared_ptr<const Scene> repeat_on_grid(const Scene& scene, uint32_t side) {
    constexpr uint64_t max_triangles = 500'000'000;
    if (side > 1 && scene.count(Topology::triangles) * side * side > max_triangles) {
        throw Error(fmt::format("{}: a grid of {} x {} would have more than {} triangles",
                                scene.name, side, side, max_triangles));
    }
    auto grid = std::make_shared<Scene>(scene);
    for (uint32_t cell = 1; cell < side * side; ++cell) {
        const uint32_t row = cell / side;
        const Vec3 shift = scene.bounds.extent() * Vec3(cell % side, 0, row);
        const auto first_mesh = static_cast<uint32_t>(grid->meshes.size());
        for (const auto& mesh : scene.meshes)
            grid->meshes.push_back(std::make_shared<const Mesh>(*mesh));
        for (Instance instance : scene.instances) {
            instance.mesh += first_mesh;
            instance.to_world[3] += shift;
            grid->instances.push_back(instance);
        }
        grid->bounds.grow(scene.bounds.upper + shift);
    }
    return grid;
}

}  // namespace triptych
