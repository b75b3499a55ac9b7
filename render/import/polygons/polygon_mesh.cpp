#include "render/import/polygons/polygon_mesh.h"

#include "kernels/core/color.h"
#include "render/import/common/geometry.h"

namespace triptych {

DVec3 typical_origin(std::span<const DVec3> positions) {
    constexpr size_t most_samples = 1024;
    std::vector<DVec3> samples;
    for (size_t i = 0; i < positions.size(); i += positions.size() / most_samples + 1) {
        if (is_usable_position(positions[i])) samples.push_back(positions[i]);
    }
    if (samples.empty()) return DVec3(0.0);
    const auto quantile = [&](size_t rank, const auto& measure) {
        std::ranges::nth_element(samples, samples.begin() + rank, {}, measure);
        return measure(samples[rank]);
    };
    DVec3 median;
    for (int axis = 0; axis < 3; ++axis) {
        median[axis] = quantile(samples.size() / 2, [=](DVec3 p) { return p[axis]; });
    }
    return origin_for(median, quantile((samples.size() - 1) * 3 / 4,
                                       [&](DVec3 p) { return glm::distance(p, median); }));
}

void PolygonMesh::set_positions(std::span<const DVec3> exact) {
    offset = typical_origin(exact);
    positions = large_vector<Vec3>(exact.size());
    for_each_item(exact.size(), [&](size_t i) { positions[i] = exact[i] - offset; });
}

Rgba16 linear_color(uint32_t srgb) {
    static const std::array<uint16_t, 256> linear = [] {
        std::array<uint16_t, 256> table{};
        for (int i = 0; i < 256; ++i) table[i] = to_rgba16(Vec4(srgb_to_linear(i / 255.0f))).x;
        return table;
    }();
    return {linear[srgb & 255], linear[srgb >> 8 & 255], linear[srgb >> 16 & 255],
            (srgb >> 24) * 257};
}

void add_part(Model& model, Geometry geometry, uint32_t material, DVec3 offset) {
    if (model.shapes.empty()) {
        model.shapes.emplace_back();
        model.nodes.push_back({.name = "model", .shape = 0});
    }
    geometry.offset = offset;
    model.shapes[0].push_back({static_cast<uint32_t>(model.geometries.size()), material});
    model.geometries.push_back(std::move(geometry));
}

void add_point_cloud(Model& model, PolygonMesh vertices, uint32_t material,
                     ImportContext& context) {
    Mesh mesh{.name = "points",
              .topology = Topology::points,
              .positions = std::move(vertices.positions),
              .colors = std::move(vertices.colors)};
    if (vertices.normals.size() == mesh.positions.size())
        mesh.normals = std::move(vertices.normals);
    if (vertices.uvs.size() == mesh.positions.size()) mesh.uvs[0] = std::move(vertices.uvs);
    add_part(model, repaired_geometry(std::move(mesh), context), material, vertices.offset);
}

void add_primitives(Model& model, const PolygonMesh& vertices, Topology topology,
                    std::vector<uint32_t> indices, uint32_t material, ImportContext& context) {
    if (indices.empty()) return;
    Mesh mesh{.name = topology == Topology::points ? "points" : "lines", .topology = topology};
    std::vector<uint32_t> used;
    if (topology == Topology::points) {
        used = std::move(indices);
    } else {
        used = skip_unused_vertices(indices, vertices.positions.size());
        mesh.indices = std::move(indices);
    }
    mesh.positions = used.empty() ? vertices.positions : gather(vertices.positions, used);
    mesh.colors = used.empty() ? vertices.colors : gather(vertices.colors, used);
    add_part(model, repaired_geometry(std::move(mesh), context), material, vertices.offset);
}

}  // namespace triptych
