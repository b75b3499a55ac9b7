#include "render/trace/solid_primitives.h"

#include <algorithm>
#include <span>

#include "kernels/core/frame.h"

namespace triptych {
namespace {

// Radii, as shares of the scene's diagonal.
constexpr float rod_radius = 0.0012f;
constexpr float max_bead_radius = 0.009f;

/// Adds a vertex that takes its look from vertex `source` of `from`.
void add_vertex(Mesh& solid, const Mesh& from, uint32_t source, Vec3 outward, float radius) {
    solid.positions.push_back(from.positions[source] + outward * radius);
    solid.normals.push_back(outward);
    if (!from.colors.empty()) solid.colors.push_back(from.colors[source]);
    for (size_t set = 0; set < from.uvs.size(); ++set) {
        if (!from.uvs[set].empty()) solid.uvs[set].push_back(from.uvs[set][source]);
    }
}

void add_faces(Mesh& solid, std::span<const uint32_t> faces) {
    const auto first = static_cast<uint32_t>(solid.positions.size());
    for (const uint32_t corner : faces) solid.indices.push_back(first + corner);
}

Mesh make_beads(const Mesh& points, float scene_size) {
    constexpr std::array<uint32_t, 24> octahedron{0, 1, 2, 1, 3, 2, 3, 4, 2, 4, 0, 2,
                                                  1, 0, 5, 3, 1, 5, 4, 3, 5, 0, 4, 5};
    // About the spacing of a scan, whose points lie on a surface.
    const float spacing = 0.6f / std::sqrt(static_cast<float>(points.positions.size()));
    const float radius = scene_size * min_of(spacing, max_bead_radius);
    const glm::mat3 axes(1.0f);
    Mesh solid;
    for (uint32_t point = 0; point < points.positions.size(); ++point) {
        add_faces(solid, octahedron);
        for (int i = 0; i < 6; ++i)
            add_vertex(solid, points, point, i < 3 ? axes[i] : -axes[i - 3], radius);
    }
    return solid;
}

Mesh make_rods(const Mesh& lines, float scene_size) {
    constexpr std::array<uint32_t, 24> prism{0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4,
                                             2, 0, 3, 2, 3, 5, 0, 2, 1, 3, 4, 5};
    const std::array section{Vec3(1, 0, 0), Vec3(-0.5f, 0.8660254f, 0),
                             Vec3(-0.5f, -0.8660254f, 0)};
    Mesh solid;
    for (size_t i = 0; i + 1 < lines.indices.size(); i += 2) {
        const Vec3 along =
            lines.positions[lines.indices[i + 1]] - lines.positions[lines.indices[i]];
        const Frame frame = frame_around(normalize_or(along, {0, 0, 1}));
        add_faces(solid, prism);
        for (const uint32_t end : {lines.indices[i], lines.indices[i + 1]}) {
            for (const Vec3& corner : section)
                add_vertex(solid, lines, end, frame.to_world(corner), rod_radius * scene_size);
        }
    }
    return solid;
}

}  // namespace

std::shared_ptr<const Scene> with_solid_primitives(std::shared_ptr<const Scene> scene) {
    const auto is_solid = [](const auto& mesh) { return mesh->topology == Topology::triangles; };
    if (std::ranges::all_of(scene->meshes, is_solid)) return scene;

    auto solid = std::make_shared<Scene>(*scene);
    const float diagonal = scene->bounds.diagonal() > 0.0f ? scene->bounds.diagonal() : 1.0f;
    for (const Instance& instance : scene->instances) {
        std::shared_ptr<const Mesh>& mesh = solid->meshes[instance.mesh];
        if (is_solid(mesh)) continue;
        const Affine& m = instance.to_world;
        const float scale =
            max_component({glm::length(m[0]), glm::length(m[1]), glm::length(m[2])});
        const float size = scale > 0.0f ? diagonal / scale : 0.0f;
        mesh = std::make_shared<Mesh>(mesh->topology == Topology::points ? make_beads(*mesh, size)
                                                                         : make_rods(*mesh, size));
    }
    return solid;
}

}  // namespace triptych
