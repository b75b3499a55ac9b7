#include "render/import/common/geometry.h"

#include <algorithm>
#include <numeric>

namespace triptych {
namespace {

/// Returns how many primitives went. Vertices left unused are moved onto a used one.
size_t drop_unusable_primitives(Mesh& mesh) {
    std::vector<Vec3>& positions = mesh.positions;
    const auto is_usable = [&](size_t i) { return is_usable_position(positions[i]); };
    if (count_items(positions.size(), is_usable) == positions.size()) return 0;

    const size_t before = mesh.primitive_count();
    const size_t corners = static_cast<size_t>(mesh.topology);
    std::vector<uint32_t> kept;
    for (size_t i = 0; i < mesh.indices.size(); i += corners) {
        const std::span primitive(&mesh.indices[i], corners);
        if (!std::ranges::all_of(primitive, is_usable)) continue;
        kept.insert(kept.end(), primitive.begin(), primitive.end());
    }
    std::vector<bool> used(positions.size());
    for (const uint32_t index : kept) used[index] = true;
    const Vec3 stand_in = kept.empty() ? Vec3(0.0f) : positions[kept[0]];
    for (size_t i = 0; i < positions.size(); ++i) {
        if (!used[i]) positions[i] = stand_in;
    }
    mesh.indices = std::move(kept);
    return before - mesh.primitive_count();
}

size_t drop_unusable_points(Mesh& mesh) {
    const size_t before = mesh.positions.size();
    const auto is_usable = [&](size_t i) { return is_usable_position(mesh.positions[i]); };
    if (count_items(before, is_usable) == before) return 0;
    std::vector<uint32_t> kept;
    for (uint32_t i = 0; i < before; ++i) {
        if (is_usable(i)) kept.push_back(i);
    }
    const auto keep = [&](auto&... lists) { ((lists = gather(lists, kept)), ...); };
    keep(mesh.positions, mesh.normals, mesh.tangents, mesh.uvs[0], mesh.uvs[1], mesh.colors);
    return before - kept.size();
}

/// Twice the area, along the normal.
DVec3 area_vector(const Mesh& mesh, size_t triangle) {
    const auto corner = [&](int k) {
        return DVec3(mesh.positions[mesh.indices[3 * triangle + k]]);
    };
    return glm::cross(corner(1) - corner(0), corner(2) - corner(0));
}

/// Whether `v` had a direction. If not, it is left zero.
bool make_unit(Vec3& v) {
    if (std::abs(glm::dot(v, v) - 1.0f) < 1e-6f) return true;
    v = is_finite(v) ? normalize_or(v, Vec3(0.0f)) : Vec3(0.0f);
    return v != Vec3(0.0f);
}

size_t repair_normals(Mesh& mesh) {
    std::vector<Vec3>& normals = mesh.normals;
    const size_t bad =
        count_items(normals.size(), [&](size_t i) { return !make_unit(normals[i]); });
    if (bad == normals.size()) normals.clear();
    if (bad == 0 || normals.empty()) return bad;

    std::vector<DVec3> sums(normals.size(), DVec3(0.0));
    for (size_t i = 0; mesh.topology == Topology::triangles && i < mesh.indices.size(); ++i) {
        const uint32_t vertex = mesh.indices[i];
        if (normals[vertex] == Vec3(0.0f)) sums[vertex] += area_vector(mesh, i / 3);
    }
    for (size_t i = 0; i < normals.size(); ++i) {
        if (normals[i] != Vec3(0.0f)) continue;
        normals[i] = glm::length(sums[i]) > 0.0 ? Vec3(glm::normalize(sums[i])) : Vec3(0, 1, 0);
    }
    return bad;
}

size_t repair_tangents(Mesh& mesh) {
    if (mesh.normals.empty()) mesh.tangents.clear();
    const size_t bad = count_items(mesh.tangents.size(), [&](size_t i) {
        Vec3 direction(mesh.tangents[i]);
        const bool usable = make_unit(direction);
        if (!usable) {
            const Vec3 n = mesh.normals[i];
            direction =
                glm::normalize(glm::cross(n, std::abs(n.x) < 0.5f ? Vec3(1, 0, 0) : Vec3(0, 1, 0)));
        }
        mesh.tangents[i] = Vec4(direction, mesh.tangents[i].w < 0.0f ? -1.0f : 1.0f);
        return !usable;
    });
    if (bad == mesh.tangents.size()) mesh.tangents.clear();
    return bad;
}

size_t repair_uvs(std::vector<Vec2>& uvs) {
    return count_items(uvs.size(), [&](size_t i) {
        if (is_usable_position(Vec3(uvs[i], 0.0f))) return false;
        uvs[i] = Vec2(0.0f);
        return true;
    });
}

}  // namespace

DVec3 origin_for(DVec3 centre, double size) {
    constexpr double far_in_sizes = 64.0;
    if (!(size > 0.0) || !(glm::length(centre) > far_in_sizes * size)) return DVec3(0.0);
    const double step = std::exp2(std::ceil(std::log2(size)));
    return glm::trunc(centre / step) * step + 0.0;  // The sum turns -0 into 0.
}

void check_indices(std::span<const uint32_t> indices, size_t count, std::string_view what) {
    for_each_block(indices.size(), [&](size_t first, size_t end) {
        uint32_t largest = 0;
        for (size_t i = first; i < end; ++i) largest = std::max(largest, indices[i]);
        if (largest < count) return;
        throw Error(fmt::format("{} index {} is out of range: there are {}", what, largest, count));
    });
}

std::vector<uint32_t> skip_unused_vertices(std::span<uint32_t> indices, size_t vertex_count) {
    if (indices.empty()) return {};
    const auto ranges = map_blocks(indices.size(), [&](size_t first, size_t end) {
        return std::ranges::minmax(indices.subspan(first, end - first));
    });
    uint32_t lowest = ranges[0].min;
    uint32_t highest = ranges[0].max;
    for (const auto& range : ranges) {
        lowest = std::min(lowest, range.min);
        highest = std::max(highest, range.max);
    }

    // Many small parts may share one long list of vertices: the cost must follow the part.
    std::vector<uint32_t> used;
    const size_t span = size_t{highest} - lowest + 1;
    if (span / 32 > indices.size()) {
        used.assign(indices.begin(), indices.end());
        std::ranges::sort(used);
        used.erase(std::ranges::unique(used).begin(), used.end());
        for (uint32_t& i : indices) i = std::ranges::lower_bound(used, i) - used.begin();
        return used;
    }

    std::vector<uint8_t> marks(span);
    for_each_item(indices.size(), [&](size_t i) {
        std::atomic_ref(marks[indices[i] - lowest]).store(1, std::memory_order_relaxed);
    });
    const size_t used_count = count_items(span, [&](size_t i) { return marks[i] != 0; });
    if (used_count == vertex_count) return {};
    used.reserve(used_count);
    std::vector<uint32_t> renumbered = large_vector<uint32_t>(span);
    for (size_t i = 0; i < span; ++i) {
        renumbered[i] = used.size();
        if (marks[i]) used.push_back(lowest + i);
    }
    for_each_item(indices.size(), [&](size_t i) { indices[i] = renumbered[indices[i] - lowest]; });
    return used;
}

Geometry repaired_geometry(Mesh mesh, ImportContext& context) {
    context.throw_if_cancelled();
    if (mesh.primitive_count() > max_mesh_triangles) {
        throw Error(fmt::format("a mesh is above the limit of {} primitives", max_mesh_triangles));
    }
    const size_t dropped = mesh.topology == Topology::points ? drop_unusable_points(mesh)
                                                             : drop_unusable_primitives(mesh);
    context.warn_count("primitives with a NaN or infinite vertex, dropped", dropped);
    context.warn_count("zero or non-finite normals, replaced", repair_normals(mesh));
    context.warn_count("zero or non-finite tangents, replaced", repair_tangents(mesh));
    context.warn_count("non-finite texture coordinates, set to zero",
                       repair_uvs(mesh.uvs[0]) + repair_uvs(mesh.uvs[1]));
    if (mesh.topology == Topology::triangles) {
        context.note_count("triangles without area",
                           count_items(mesh.primitive_count(), [&](size_t i) {
                               return area_vector(mesh, i) == DVec3(0.0);
                           }));
    }
    mesh.name = printable(mesh.name);
    return {.mesh = std::make_shared<Mesh>(std::move(mesh)), .dropped = dropped};
}

}  // namespace triptych
