#include "render/raster/lighting/voxels.h"

#include <algorithm>

namespace triptych::raster {
namespace {

constexpr float cell_budget = 120'000.0f;
constexpr float most_cells_across = 160.0f;
constexpr int32_t margin_cells = 2;

/// Of one cell's face: less surface than this, such as a wire, lets light through.
constexpr float min_solid_area = 0.08f;

/// Reads maps so coarsely that one value stands for a whole triangle.
struct CoarseLookup {
    const TextureView* textures;
    Paint paint;

    Vec4 operator()(const TextureBinding& map) const {
        const TextureView& texture = textures[map.texture];
        const Vec2 uv = map.uv_transform * Vec3(map.uv_set == 0 ? paint.uv0 : paint.uv1, 1.0f);
        return software_texture::bilinear(texture, std::max(texture.level_count, 4u) - 4, uv);
    }
};

/// Sums weighted by area, in cells.
struct Contents {
    float area = 0.0f;
    Vec3 albedo{0.0f};
    Vec3 emission{0.0f};
    Vec3 emits_towards{0.0f};
    Vec3 facing{0.0f};
    Vec3 wall_area{0.0f};    ///< Of what lies squarely across each axis.
    Vec3 wall_offset{0.0f};  ///< Weighted by that instead.
    bool crossed = false;    ///< By a large opaque triangle, however little of it.
};

class Voxeliser {
public:
    Voxeliser(const Voxels& grid, const SceneView& scene, const Meshlets& meshlets)
        : grid_(grid),
          scene_(scene),
          meshlets_(meshlets),
          uses_(meshlets.meshes.size()),
          cells_(grid.solid_index.size()) {
        for (const uint32_t mesh : meshlets.instance_meshes) ++uses_[mesh];
    }

    /// A few triangles stand for any part that is no larger than a cell.
    void add_instance(uint32_t index, bool is_lamp) {
        constexpr size_t group_primitives = size_t{group_meshlets} * meshlet_primitives;
        instance_ = &scene_.instances[index];
        glows_ = !is_lamp;
        const MeshRange& mesh = meshlets_.meshes[meshlets_.instance_meshes[index]];
        const auto triangles = std::span(meshlets_.primitives)
                                   .subspan(size_t{mesh.first_meshlet} * meshlet_primitives,
                                            instance_->end_triangle - instance_->first_triangle);
        const auto is_small = [&](Vec3 extent) {
            const Affine& m = instance_->to_world;
            return max_component(glm::abs(m[0]) * extent.x + glm::abs(m[1]) * extent.y +
                                 glm::abs(m[2]) * extent.z) < grid_.spacing;
        };
        const auto run = [&](size_t first, size_t count) {
            return triangles.subspan(first, std::min(count, triangles.size() - first));
        };
        if (triangles.empty()) return;
        if (is_small(mesh.bounds.extent())) return add_some(triangles, 4);

        // A mesh that is drawn millions of triangles' worth is thinned out throughout.
        const size_t thinning =
            1 + (triangles.size() * uses_[meshlets_.instance_meshes[index]] >> 22);
        for (uint32_t group = 0; group < mesh.group_count(); ++group) {
            if (is_small(meshlets_.groups[mesh.first_group + group].extent() *
                         (thinning > 64 ? 0.5f : 1.0f))) {
                add_some(run(group * group_primitives, group_primitives), thinning > 64 ? 1 : 6);
                continue;
            }
            for (uint32_t i = group * group_meshlets;
                 i < std::min((group + 1) * group_meshlets, mesh.meshlet_count); ++i) {
                const bool small =
                    is_small(2.0f * meshlets_.meshlets[mesh.first_meshlet + i].half_extent);
                add_some(run(size_t{i} * meshlet_primitives, meshlet_primitives),
                         std::max<size_t>((small ? 4 : meshlet_primitives) / thinning, 1));
            }
        }
    }

    const std::vector<Contents>& cells() const { return cells_; }

private:
    void add_some(std::span<const uint32_t> triangles, size_t count) {
        count = std::min(count, triangles.size());
        for (size_t i = 0; i < count; ++i)
            add_triangle(triangles[(2 * i + 1) * triangles.size() / (2 * count)],
                         static_cast<float>(triangles.size()) / static_cast<float>(count));
    }

    void add_triangle(uint32_t index, float stands_for) {
        const TriangleRef triangle = triangle_in(*instance_, index);
        const Corners world = world_corners(triangle);
        std::array<Vec3, 3> p{world.a, world.b, world.c};
        for (Vec3& corner : p) corner = (corner - grid_.origin) / grid_.spacing;
        const float area = 0.5f * glm::length(glm::cross(p[1] - p[0], p[2] - p[0]));
        if (!(area > 0.0f)) return;

        const MaterialView& material = scene_.materials[instance_->material];
        const CoarseLookup lookup{scene_.textures.data(), paint_at(triangle, Vec2(1.0f / 3.0f))};
        const Vec4 base = base_color_at(material, lookup.paint, lookup);
        const float stops =
            (material.alpha_mode == AlphaMode::opaque ? 1.0f : square(saturate(base.w))) *
            (1.0f - material.transmission);
        const Vec3 normal = front_normal(triangle, world);
        const Vec3 emission =
            glows_ && !material.unlit ? emission_at(material, true, lookup) : Vec3(0.0f);
        // A pane that lets most light through would otherwise add up to a wall.
        if (stops < 0.3f && max_component(emission) <= 0.0f) return;
        // The specular layer returns a few percent even from a black surface.
        const Vec3 albedo =
            glm::mix(glm::min(Vec3(base), 0.95f), Vec3(1.0f), 0.05f * material.specular);

        const Vec3 squarely = glm::step(0.9995f, glm::abs(normal));
        for_each_spot(p, area, [&](Vec3 spot, float share) {
            const glm::ivec3 cell =
                glm::clamp(glm::ivec3(spot + 0.5f), glm::ivec3(1), grid_.size - 2);
            Contents& contents = cells_[grid_.index(cell)];
            const float weight = area * share * stands_for * stops;
            contents.area += weight;
            contents.albedo += albedo * weight;
            contents.emission += emission * weight;
            if (!material.emits_from_back)
                contents.emits_towards += normal * (average(emission) * weight);
            contents.facing += normal * normal * weight;
            contents.wall_area += squarely * weight;
            contents.wall_offset += squarely * weight * (spot - Vec3(cell));
            contents.crossed |= area * stops > 1.0f;
        });
    }

    /// Rows of spots along the longest edge, a third of a cell apart, each with its share.
    template <class Visit>
    void for_each_spot(std::array<Vec3, 3> p, float area, Visit&& visit) {
        // A heap of triangles that each span the scene would otherwise take minutes.
        const float spots_per_cell = 3.0f / static_cast<float>(1 + (spots_ >> 22));
        const auto edge = [&](int k) { return glm::distance(p[(k + 1) % 3], p[(k + 2) % 3]); };
        const int apex = edge(0) >= max_of(edge(1), edge(2)) ? 0 : edge(1) >= edge(2) ? 1 : 2;
        const float length = edge(apex);
        std::ranges::rotate(p, p.begin() + apex);
        const int rows = 1 + static_cast<int>(2.0f * area / length * spots_per_cell);
        for (int row = 0; row < rows; ++row) {
            const float t = (static_cast<float>(row) + 0.5f) / static_cast<float>(rows);
            const Vec3 from = glm::mix(p[0], p[1], t), to = glm::mix(p[0], p[2], t);
            const int spots = 1 + static_cast<int>(t * length * spots_per_cell);
            spots_ += spots - 1;
            for (int i = 0; i < spots; ++i)
                visit(
                    glm::mix(from, to, (static_cast<float>(i) + 0.5f) / static_cast<float>(spots)),
                    2.0f * t / static_cast<float>(rows * spots));
        }
    }

    const Voxels& grid_;
    const SceneView& scene_;
    const Meshlets& meshlets_;
    std::vector<size_t> uses_;
    std::vector<Contents> cells_;
    const InstanceView* instance_ = nullptr;
    bool glows_ = false;
    size_t spots_ = 0;  ///< Beyond the first of each row.
};

uint32_t wall_positions(const Contents& contents) {
    constexpr float min_wall_area = 0.15f;
    uint32_t packed = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (contents.wall_area[axis] < min_wall_area) continue;
        const float position =
            saturate(contents.wall_offset[axis] / contents.wall_area[axis] + 0.5f);
        packed |= static_cast<uint32_t>(1.5f + 254.0f * position) << (8 * axis);
    }
    return packed;
}

}  // namespace

Voxels::Voxels(const SceneTables& tables, const Meshlets& meshlets, std::span<const Lamp> lamps) {
    const Box& bounds = tables.scene().bounds;
    const auto cells_across = [&] {
        return glm::floor(bounds.extent() / spacing) + (2.0f * margin_cells + 2.0f);
    };
    spacing = max_component(bounds.extent()) / most_cells_across;
    while (cells_across().x * cells_across().y * cells_across().z > cell_budget) spacing *= 1.02f;
    size = cells_across();
    // A little off centre, or the middle of a symmetric scene would lie between two cells.
    origin = bounds.centre() - (Vec3(size) * 0.5f - 0.43f) * spacing;
    solid_index.assign(static_cast<size_t>(size.x) * size.y * size.z, empty);
    walls.resize(solid_index.size());

    Voxeliser voxeliser(*this, tables.view(), meshlets);
    for (uint32_t i = 0; i < meshlets.instances.size(); ++i)
        voxeliser.add_instance(i, std::ranges::find(lamps, i, &Lamp::instance) != lamps.end());

    for (int32_t i = 0; i < static_cast<int32_t>(solid_index.size()); ++i) {
        const Contents& contents = voxeliser.cells()[i];
        const float glow = average(contents.emission);
        if (contents.area < min_solid_area && !contents.crossed && !(glow > 0.0f)) continue;
        solid_index[i] = static_cast<int32_t>(solids.size());
        walls[i] = wall_positions(contents);
        solids.push_back({.cell = {i % size.x, i / size.x % size.y, i / size.x / size.y},
                          .albedo = contents.albedo / contents.area,
                          .emission = contents.emission,
                          .emits_towards = glow > 0.0f ? contents.emits_towards / glow : Vec3(0.0f),
                          .facing = contents.facing});
    }
}

}  // namespace triptych::raster
