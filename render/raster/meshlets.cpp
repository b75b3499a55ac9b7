#include "render/raster/meshlets.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <bit>
#include <span>

#include "kernels/core/error.h"
#include "kernels/material/inputs.h"

namespace triptych::raster {
namespace {

/// Vector loads may run this far past a meshlet's last coordinate.
constexpr size_t coordinate_padding = 16;

struct Centroid {
    Vec3 position;
    uint32_t primitive;
};

Vec3 corner_position(const Mesh& mesh, size_t primitive, size_t corner) {
    if (mesh.topology == Topology::points) return mesh.positions[primitive];
    return mesh.positions[mesh.indices[primitive * static_cast<size_t>(mesh.topology) + corner]];
}

/// Orders primitives like the leaves of a k-d tree. Splitting only at whole groups, and then at
/// whole meshlets, makes both compact and leaves every meshlet but the last one full.
void order_spatially(std::span<Centroid> items) {
    constexpr size_t group_primitives = size_t{group_meshlets} * meshlet_primitives;
    constexpr size_t most_samples = 256;
    if (items.size() <= meshlet_primitives) return;
    Box box;
    const size_t stride = divide_rounding_up(items.size(), most_samples);
    for (size_t i = 0; i < items.size(); i += stride) box.grow(items[i].position);
    const Vec3 extent = box.extent();
    const int axis = extent.x >= max_of(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;

    const size_t step = items.size() > group_primitives ? group_primitives : meshlet_primitives;
    const size_t middle = divide_rounding_up(items.size(), step) / 2 * step;
    std::ranges::nth_element(items, items.begin() + static_cast<ptrdiff_t>(middle), {},
                             [axis](const Centroid& item) { return item.position[axis]; });
    const auto first = [&] { order_spatially(items.first(middle)); };
    const auto second = [&] { order_spatially(items.subspan(middle)); };
    if (items.size() > group_primitives) {
        tbb::parallel_invoke(first, second);
    } else {
        first();
        second();
    }
}

void write_spatial_order(const Mesh& mesh, uint32_t* order) {
    std::vector<Centroid> items(mesh.primitive_count());
    const auto corners = static_cast<size_t>(mesh.topology);
    tbb::parallel_for(size_t{0}, items.size(), [&](size_t i) {
        Box box;
        for (size_t k = 0; k < corners; ++k) box.grow(corner_position(mesh, i, k));
        items[i] = {box.centre(), static_cast<uint32_t>(i)};
    });
    order_spatially(items);
    std::ranges::transform(items, order, &Centroid::primitive);
}

/// Numbers the distinct positions of one meshlet. Going by position, not by index, also joins
/// the vertices that a seam in the normals or texture coordinates has split.
class VertexWelder {
public:
    uint32_t add(Vec3 position) {
        const auto bits = bits_as<glm::uvec3>(position);
        uint32_t slot = (bits.x * 0x9e3779b1u ^ bits.y * 0x85ebca6bu ^ bits.z * 0xc2b2ae35u) >> 23;
        for (; table_[slot] != 0; slot = (slot + 1) % table_.size()) {
            if (positions_[table_[slot] - 1] == position) return table_[slot] - 1u;
        }
        positions_[count_] = position;
        table_[slot] = static_cast<uint8_t>(++count_);
        return count_ - 1;
    }

    std::span<const Vec3> positions() const { return {positions_.data(), count_}; }

private:
    std::array<uint8_t, 512> table_{};
    std::array<Vec3, max_meshlet_vertices> positions_;
    uint32_t count_ = 0;
};

/// Grown by more than a transform can move a point of it through rounding.
Box padded(const Box& box) {
    const float pad = 1e-6f * max_component(max_of(glm::abs(box.lower), glm::abs(box.upper)));
    return {box.lower - pad, box.upper + pad};
}

/// Fills in the meshlets of one group, and returns their coordinates.
std::vector<float> build_group(Meshlets& out, const Mesh& mesh, const MeshRange& range,
                               uint32_t group) {
    std::vector<float> coordinates;
    const uint32_t end = std::min((group + 1) * group_meshlets, range.meshlet_count);
    for (uint32_t index = group * group_meshlets; index < end; ++index) {
        const size_t count = std::min<size_t>(
            meshlet_primitives, mesh.primitive_count() - size_t{index} * meshlet_primitives);
        const size_t first_slot = size_t{range.first_meshlet + index} * meshlet_primitives;
        VertexWelder welder;
        for (size_t slot = first_slot; slot < first_slot + count; ++slot) {
            for (size_t k = 0; k < static_cast<size_t>(mesh.topology); ++k)
                out.corners[slot] |= welder.add(corner_position(mesh, out.primitives[slot], k))
                                     << (8 * k);
        }
        Box box;
        for (const Vec3& position : welder.positions()) box.grow(position);
        box = padded(box);
        out.groups[range.first_group + group].grow(box);
        out.meshlets[range.first_meshlet + index] = {
            .centre = box.centre(),
            .first_coordinate = static_cast<uint32_t>(coordinates.size()),
            .half_extent = 0.5f * box.extent(),
            .vertex_count = static_cast<uint16_t>(welder.positions().size()),
            .primitive_count = static_cast<uint16_t>(count)};
        for (int axis = 0; axis < 3; ++axis) {
            for (const Vec3& position : welder.positions()) coordinates.push_back(position[axis]);
        }
    }
    return coordinates;
}

void build_meshes(Meshlets& out, const Scene& scene) {
    size_t meshlet_count = 0, group_count = 0;
    for (const auto& mesh : scene.meshes) {
        const size_t count =
            divide_rounding_up(mesh->primitive_count(), size_t{meshlet_primitives});
        out.meshes.push_back({static_cast<uint32_t>(meshlet_count), static_cast<uint32_t>(count),
                              static_cast<uint32_t>(group_count)});
        meshlet_count += count;
        group_count += out.meshes.back().group_count();
    }
    if (meshlet_count * max_meshlet_vertices * 3 > std::numeric_limits<uint32_t>::max())
        throw Error("the rasteriser holds at most 477 million distinct primitives");
    out.meshlets.resize(meshlet_count);
    out.corners.resize(meshlet_count * meshlet_primitives);
    out.primitives.resize(meshlet_count * meshlet_primitives);
    out.groups.resize(group_count);

    std::vector<std::vector<float>> group_coordinates(group_count);
    tbb::parallel_for(size_t{0}, scene.meshes.size(), [&](size_t index) {
        const Mesh& mesh = *scene.meshes[index];
        const MeshRange& range = out.meshes[index];
        write_spatial_order(
            mesh, out.primitives.data() + size_t{range.first_meshlet} * meshlet_primitives);
        tbb::parallel_for(0u, range.group_count(), [&](uint32_t group) {
            group_coordinates[range.first_group + group] = build_group(out, mesh, range, group);
        });
    });

    size_t total = coordinate_padding;
    for (const auto& coordinates : group_coordinates) total += coordinates.size();
    out.coordinates.reserve(total);
    for (MeshRange& range : out.meshes) {
        for (uint32_t group = 0; group < range.group_count(); ++group) {
            const uint32_t end = std::min((group + 1) * group_meshlets, range.meshlet_count);
            for (uint32_t index = group * group_meshlets; index < end; ++index)
                out.meshlets[range.first_meshlet + index].first_coordinate +=
                    out.coordinates.size();
            const auto coordinates = std::move(group_coordinates[range.first_group + group]);
            out.coordinates.insert(out.coordinates.end(), coordinates.begin(), coordinates.end());
            range.bounds.grow(out.groups[range.first_group + group]);
        }
    }
    out.coordinates.resize(total);
}

/// Large enough for the points of a scanned surface to close up, going by a typical meshlet.
float point_radius(std::span<const Meshlet> meshlets) {
    constexpr size_t most_samples = 15;
    std::vector<float> radii;
    const size_t stride = divide_rounding_up(meshlets.size(), most_samples);
    for (size_t i = 0; i < meshlets.size(); i += stride)
        radii.push_back(glm::length(meshlets[i].half_extent) /
                        std::sqrt(static_cast<float>(meshlets[i].primitive_count)));
    std::ranges::sort(radii);
    return radii.empty() ? 0.0f : radii[radii.size() / 2];
}

void place_instances(Meshlets& out, const Scene& scene) {
    uint64_t drawn = 0;
    out.instances.reserve(scene.instances.size());
    for (const Instance& instance : scene.instances) {
        const MeshRange& range = out.meshes[instance.mesh];
        const Material& material = scene.materials[instance.material];
        const Topology topology = scene.mesh_of(instance).topology;
        const float volume = glm::determinant(glm::mat3(instance.to_world));
        const bool triangles = topology == Topology::triangles;
        const auto meshlets =
            std::span(out.meshlets).subspan(range.first_meshlet, range.meshlet_count);
        out.instances.push_back(
            {.to_world = instance.to_world,
             .first_meshlet = range.first_meshlet,
             .first_drawn = static_cast<uint32_t>(drawn),
             .point_radius = topology == Topology::points
                                 ? point_radius(meshlets) * std::cbrt(std::abs(volume))
                                 : 0.0f,
             .corners = static_cast<uint8_t>(topology),
             .mirrored = volume < 0.0f,
             .culls_back_faces = material.culls_back_faces,
             .has_cutouts = triangles && material.alpha_mode == AlphaMode::mask,
             .blends = triangles && material.alpha_mode == AlphaMode::blend,
             .transmits = triangles && material.transmission > 0.0f && !material.unlit,
             .layered = !triangles || is_layered(material) ||
                        material.map(TextureSlot::specular).bound() ||
                        material.map(TextureSlot::specular_color).bound()});
        out.instance_meshes.push_back(instance.mesh);
        drawn += range.meshlet_count;
    }
    if (drawn * meshlet_primitives >= std::numeric_limits<uint32_t>::max())
        throw Error("the rasteriser draws at most 4.2 billion primitives, counting every instance");
    out.drawn_meshlets = static_cast<uint32_t>(drawn);
}

void index_instances(Meshlets& out) {
    if (out.drawn_meshlets == 0) return;
    const size_t entries = std::max<size_t>(4096, 2 * out.instances.size());
    out.index_shift = static_cast<uint32_t>(std::bit_width(out.drawn_meshlets / entries));
    uint32_t instance = 0;
    const auto last = static_cast<uint32_t>(out.instances.size() - 1);
    for (uint32_t meshlet = 0; meshlet < out.drawn_meshlets; meshlet += 1u << out.index_shift) {
        while (instance < last && out.instances[instance + 1].first_drawn <= meshlet) ++instance;
        out.instance_index.push_back(instance);
    }
    out.instance_index.push_back(last);
}

}  // namespace

Meshlets::Meshlets(const Scene& scene) {
    build_meshes(*this, scene);
    place_instances(*this, scene);
    index_instances(*this);
}

size_t Meshlets::bytes() const {
    const auto total = [](const auto&... arrays) { return (std::span(arrays).size_bytes() + ...); };
    return total(meshlets, coordinates, corners, primitives, instances, instance_index, meshes,
                 instance_meshes, groups);
}

}  // namespace triptych::raster
