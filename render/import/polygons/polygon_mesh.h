#pragma once

#include <span>

#include "render/import/common/context.h"
#include "render/scene/model.h"

namespace triptych {

inline constexpr uint32_t absent = 0xffffffff;

/// What a polygon's corner may have. `color` is sRGB bytes, red lowest; the others are indices.
enum CornerField : uint8_t { corner_position, corner_uv, corner_normal, corner_color, field_count };

/// One list per field. Each but the positions' may be empty, or hold `absent`.
using Corners = std::array<std::vector<uint32_t>, field_count>;

inline constexpr uint32_t no_smoothing = 0;
inline constexpr uint32_t automatic_smoothing = absent;

/// Applies from a face until the next run.
struct FaceRun {
    size_t first = 0;
    uint32_t material = 0;
    uint32_t smoothing_group = automatic_smoothing;
};

/// Consecutive faces, as one thread parsed them.
struct FaceBlock {
    std::vector<uint32_t> sizes;  ///< At least three.
    Corners corners;
    std::array<bool, field_count>
        as_positions{};                    ///< The field's empty list repeats the positions'.
    std::vector<FaceRun> runs{FaceRun{}};  ///< The first starts at face 0.

    bool has(size_t field) const { return as_positions[field] || !corners[field].empty(); }
};

/// Polygons as OBJ and PLY have them. Every index is in range. Where no block has corners for a
/// field, that list is indexed like the positions.
struct PolygonMesh {
    DVec3 offset{0.0};  ///< Taken off the positions.
    std::vector<Vec3> positions;
    std::vector<Rgba16> colors;
    std::vector<Vec2> uvs;
    std::vector<Vec3> normals;
    std::vector<FaceBlock> blocks;

    /// Sets `positions` and `offset` so that little precision is lost.
    void set_positions(std::span<const DVec3> exact);
};

/// origin_for() judged from a sample, so that the odd stray vertex does not sway it.
DVec3 typical_origin(std::span<const DVec3> positions);

/// From sRGB bytes, red lowest.
Rgba16 linear_color(uint32_t srgb);

/// Adds a part to the model's only shape, first making that and its node if need be.
void add_part(Model& model, Geometry geometry, uint32_t material, DVec3 offset);

/// Triangulates, generates missing normals, and adds one part for each material in use.
void add_polygons(Model& model, PolygonMesh polygons, ImportContext& context);

/// Adds the vertices as points.
void add_point_cloud(Model& model, PolygonMesh vertices, uint32_t material, ImportContext& context);

/// Adds lines or points that join some of the vertices.
void add_primitives(Model& model, const PolygonMesh& vertices, Topology topology,
                    std::vector<uint32_t> indices, uint32_t material, ImportContext& context);

}  // namespace triptych
