// From polygons with separately indexed attributes to one triangle mesh for each material.

#include "render/import/common/geometry.h"
#include "render/import/polygons/normals.h"
#include "render/import/polygons/polygon_mesh.h"
#include "render/import/polygons/triangulate.h"
#include "render/import/polygons/weld.h"

namespace triptych {
namespace {

struct Triangles {
    Corners corners;
    std::vector<FaceRun> runs;  ///< None is empty. One more, past the last triangle, ends them.

    size_t count() const { return corners[corner_position].size() / 3; }
};

/// Writes the block's triangles from `first` on, and makes its runs count triangles too.
void triangulate_block(FaceBlock& block, std::span<const Vec3> positions, size_t first,
                       Corners& result) {
    const std::span<const uint32_t> vertices = block.corners[corner_position];
    const bool only_triangles = vertices.size() == 3 * block.sizes.size();
    std::vector<uint32_t> order;
    auto run = block.runs.begin();
    for (size_t face = 0, start = 0; !only_triangles && face <= block.sizes.size(); ++face) {
        for (; run != block.runs.end() && run->first == face; ++run) run->first = order.size() / 3;
        if (face == block.sizes.size()) break;
        const size_t done = order.size();
        triangulate(positions, vertices.subspan(start, block.sizes[face]), order);
        for (size_t i = done; i < order.size(); ++i) order[i] += start;
        start += block.sizes[face];
    }
    for (FaceRun& each : block.runs) each.first += first;

    const Corners lists = std::move(block.corners);
    for (size_t field = 0; field < field_count; ++field) {
        const std::vector<uint32_t>& values =
            block.as_positions[field] ? lists[corner_position] : lists[field];
        if (values.empty() || result[field].empty()) continue;
        uint32_t* to = result[field].data() + 3 * first;
        if (only_triangles) std::ranges::copy(values, to);
        for (const uint32_t corner : order) *to++ = values[corner];
    }
}

Triangles triangulate_all(std::vector<FaceBlock> blocks, std::span<const Vec3> positions) {
    std::vector<size_t> firsts{0};
    for (const FaceBlock& block : blocks) {
        firsts.push_back(firsts.back() + block.corners[corner_position].size() -
                         2 * block.sizes.size());
    }
    if (firsts.back() > max_mesh_triangles) {
        throw Error(fmt::format("more than the limit of {} triangles", max_mesh_triangles));
    }
    Triangles triangles;
    for_each_index(field_count, [&](size_t field) {
        const auto follows = [&](const FaceBlock& block) { return block.as_positions[field]; };
        const auto has_field = [&](const FaceBlock& block) { return block.has(field); };
        if (std::ranges::all_of(blocks, follows) || std::ranges::none_of(blocks, has_field)) return;
        triangles.corners[field] = large_vector(3 * firsts.back(), absent);
    });
    for_each_index(blocks.size(), [&](size_t i) {
        triangulate_block(blocks[i], positions, firsts[i], triangles.corners);
    });

    const auto add_run = [&](const FaceRun& run) {
        if (!triangles.runs.empty() && triangles.runs.back().first == run.first) {
            triangles.runs.pop_back();
        }
        triangles.runs.push_back(run);
    };
    for (const FaceBlock& block : blocks) std::ranges::for_each(block.runs, add_run);
    add_run({.first = firsts.back()});
    return triangles;
}

void supply_normals(PolygonMesh& polygons, Triangles& triangles, ImportContext& context) {
    std::vector<Vec3>& normals = polygons.normals;
    std::vector<uint32_t>& corner_normals = triangles.corners[corner_normal];
    const std::vector<uint32_t>& indices = triangles.corners[corner_position];
    if (std::ranges::all_of(normals, [](Vec3 n) { return n == Vec3(0.0f); })) {
        context.warn_count("zero or non-finite normals, replaced", normals.size());
        normals.clear();
        corner_normals.clear();
    } else if (std::ranges::find(corner_normals, absent) == corner_normals.end()) {
        return;
    }

    const std::span runs(triangles.runs.data(), triangles.runs.size() - 1);
    const auto all_in_group = [&](uint32_t group) {
        return std::ranges::all_of(runs, [=](FaceRun run) { return run.smoothing_group == group; });
    };
    if (normals.empty() && all_in_group(no_smoothing)) return;
    std::vector<uint32_t> groups;
    const bool automatic = all_in_group(automatic_smoothing);
    for (size_t i = 0; !automatic && i < runs.size(); ++i) {
        groups.resize(triangles.runs[i + 1].first, runs[i].smoothing_group);
    }
    GeneratedNormals made = generate_normals(polygons.positions, indices, groups);
    if (!automatic) {
        context.note("normals were generated from the smoothing groups");
    } else if (made.is_scan) {
        context.note("normals were generated, smooth throughout, as for a scan");
    } else {
        context.note(fmt::format("normals were generated, keeping edges sharper than {} degrees",
                                 crease_degrees));
    }
    if (normals.empty()) {
        normals = std::move(made.normals);
        corner_normals = std::move(made.corner_normals);
        return;
    }
    const std::vector<uint32_t>& chosen =
        made.corner_normals.empty() ? indices : made.corner_normals;
    for_each_item(indices.size(), [&](size_t i) {
        if (corner_normals[i] == absent) corner_normals[i] = normals.size() + chosen[i];
    });
    normals.insert(normals.end(), made.normals.begin(), made.normals.end());
}

/// The first corner at each position, or `absent`.
std::vector<uint32_t> first_corners(std::span<const uint32_t> indices, size_t position_count) {
    std::vector<uint32_t> firsts = large_vector(position_count, absent);
    for_each_item(indices.size(), [&](size_t corner) {
        const std::atomic_ref first(firsts[indices[corner]]);
        uint32_t seen = first.load(std::memory_order_relaxed);
        while (corner < seen &&
               !first.compare_exchange_weak(seen, corner, std::memory_order_relaxed)) {
        }
    });
    return firsts;
}

/// One vertex for each combination of attributes. A position's first corner keeps its number.
Mesh weld(PolygonMesh source, Corners corners) {
    const size_t position_count = source.positions.size();
    Mesh mesh{.indices = std::move(corners[corner_position])};
    if (std::ranges::all_of(corners, [](const auto& list) { return list.empty(); })) {
        if (!source.uvs.empty()) source.uvs.resize(position_count);
        if (!source.normals.empty()) source.normals.resize(position_count);
        mesh.positions = std::move(source.positions);
        mesh.normals = std::move(source.normals);
        mesh.uvs[0] = std::move(source.uvs);
        mesh.colors = std::move(source.colors);
        return mesh;
    }

    const auto key_at = [&](size_t corner, uint32_t position) {
        WeldKey key;
        for (size_t field = 0; field < field_count; ++field) {
            key[field] = corners[field].empty() ? position : corners[field][corner];
        }
        return key;
    };
    const bool face_colors = !corners[corner_color].empty();
    const auto resize = [&](size_t count) {
        run_both([&] { mesh.positions = large_vector<Vec3>(count); },
                 [&] { mesh.normals = large_vector<Vec3>(source.normals.empty() ? 0 : count); });
        if (!source.uvs.empty()) mesh.uvs[0] = large_vector<Vec2>(count);
        if (face_colors || !source.colors.empty()) mesh.colors = large_vector<Rgba16>(count);
    };
    const auto store = [&](size_t vertex, const WeldKey& key) {
        mesh.positions[vertex] = source.positions[key[corner_position]];
        if (!mesh.normals.empty()) mesh.normals[vertex] = source.normals[key[corner_normal]];
        if (key[corner_uv] < source.uvs.size()) mesh.uvs[0][vertex] = source.uvs[key[corner_uv]];
        if (mesh.colors.empty()) return;
        mesh.colors[vertex] =
            face_colors ? linear_color(key[corner_color]) : source.colors[key[corner_color]];
    };

    const std::vector<uint32_t> firsts = first_corners(mesh.indices, position_count);
    const auto new_key = [&](size_t corner) -> std::optional<WeldKey> {
        const uint32_t position = mesh.indices[corner];
        for (const std::vector<uint32_t>& list : corners) {
            if (!list.empty() && list[corner] != list[firsts[position]])
                return key_at(corner, position);
        }
        return std::nullopt;
    };
    weld_corners(mesh.indices, position_count, new_key, resize, store);
    for_each_item(position_count, [&](size_t position) {
        if (firsts[position] != absent) store(position, key_at(firsts[position], position));
    });
    return mesh;
}

Mesh with_vertices(const Mesh& whole, std::vector<uint32_t> indices,
                   std::span<const uint32_t> used) {
    const auto pick = [&](const auto& values) {
        return used.empty() ? values : gather(values, used);
    };
    return {.indices = std::move(indices),
            .positions = pick(whole.positions),
            .normals = pick(whole.normals),
            .uvs = {pick(whole.uvs[0]), {}},
            .colors = pick(whole.colors)};
}

}  // namespace

void add_polygons(Model& model, PolygonMesh polygons, ImportContext& context) {
    context.report("Triangulating", 0.6f);
    Triangles triangles = triangulate_all(std::move(polygons.blocks), polygons.positions);
    if (triangles.count() == 0) return;
    context.report("Making normals", 0.65f);
    supply_normals(polygons, triangles, context);
    context.report("Joining vertices", 0.75f);
    const DVec3 offset = polygons.offset;
    Mesh whole = weld(std::move(polygons), std::move(triangles.corners));
    context.report("Checking meshes", 0.85f);

    std::map<uint32_t, std::vector<std::span<const uint32_t>>> by_material;
    for (size_t i = 0; i + 1 < triangles.runs.size(); ++i) {
        by_material[triangles.runs[i].material].emplace_back(
            whole.indices.data() + 3 * triangles.runs[i].first,
            whole.indices.data() + 3 * triangles.runs[i + 1].first);
    }
    const std::vector groups(by_material.begin(), by_material.end());
    const bool single = groups.size() == 1;
    std::vector<Geometry> geometries(groups.size());
    for_each_index(groups.size(), [&](size_t i) {
        std::vector<uint32_t> indices;
        if (single) {
            indices.swap(whole.indices);
        } else {
            for (const auto run : groups[i].second)
                indices.insert(indices.end(), run.begin(), run.end());
        }
        const std::vector<uint32_t> used = skip_unused_vertices(indices, whole.positions.size());
        Mesh mesh;
        if (single && used.empty()) {
            std::swap(mesh, whole);
            mesh.indices = std::move(indices);
        } else {
            mesh = with_vertices(whole, std::move(indices), used);
        }
        mesh.name = fmt::format("mesh {}", i);
        geometries[i] = repaired_geometry(std::move(mesh), context);
    });
    for (size_t i = 0; i < groups.size(); ++i) {
        add_part(model, std::move(geometries[i]), groups[i].first, offset);
    }
}

}  // namespace triptych
