#pragma once

#include "kernels/core/box.h"
#include "kernels/scene/surface.h"

// Cuts the boxes of large or slanted triangles into tighter pieces before the tree is built
// (Karras and Aila 2013). Cuts follow the planes of the Morton grid, where the tree will part too.

namespace triptych::bvh {

/// A cube around the geometry, 2^21 cells on a side.
struct MortonGrid {
    static constexpr uint32_t cells = 1u << 21;

    Vec3 origin;
    float cells_per_unit;

    TRIPTYCH_HOST_DEVICE glm::uvec3 cell_of(Vec3 point) const {
        return {min_of(max_of((point - origin) * cells_per_unit, Vec3(0.0f)), Vec3(cells - 1))};
    }

    TRIPTYCH_HOST_DEVICE uint64_t code_of(Vec3 point) const {
        const auto spread = [](uint64_t x) {
            x = (x | x << 32) & 0x001f00000000ffffu;
            x = (x | x << 16) & 0x001f0000ff0000ffu;
            x = (x | x << 8) & 0x100f00f00f00f00fu;
            x = (x | x << 4) & 0x10c30c30c30c30c3u;
            return (x | x << 2) & 0x1249249249249249u;
        };
        const glm::uvec3 cell = cell_of(point);
        return spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z);
    }
};

TRIPTYCH_HOST_DEVICE inline MortonGrid grid_around(const Box& bounds) {
    return {bounds.lower, MortonGrid::cells / max_of(max_component(bounds.extent()), 1e-30f)};
}

TRIPTYCH_HOST_DEVICE inline Box box_of(const Corners& p) {
    return {min_of(p.a, min_of(p.b, p.c)), max_of(p.a, max_of(p.b, p.c))};
}

struct CutPlane {
    int axis = 0;
    float position = 0.0f;
    uint32_t spacing = 0;  ///< In cells, of the coarsest grid that has it; zero for no plane.
};

/// The coarsest grid plane that passes through the box, not merely along a face.
TRIPTYCH_HOST_DEVICE inline CutPlane coarsest_plane(const MortonGrid& grid, const Box& box) {
    const Vec3 inset = box.extent() * (1.0f / 64.0f);
    const glm::uvec3 lower = grid.cell_of(box.lower + inset);
    const glm::uvec3 upper = grid.cell_of(box.upper - inset);
    CutPlane best;
    for (int axis = 0; axis < 3; ++axis) {
        // The highest differing bit, from the exponent of a float.
        const uint32_t power =
            bits_as<uint32_t>(static_cast<float>(lower[axis] ^ upper[axis])) & 0x7f800000u;
        const auto spacing = static_cast<uint32_t>(bits_as<float>(power));
        if (spacing <= best.spacing) continue;
        const auto cell = static_cast<float>(upper[axis] & ~(spacing - 1));
        best = {axis, grid.origin[axis] + cell / grid.cells_per_unit, spacing};
    }
    return best;
}

/// How much a triangle stands to gain from cuts: more where its box is mostly empty and straddles
/// a plane that the top of the tree will want.
TRIPTYCH_HOST_DEVICE inline float cut_priority(const MortonGrid& grid, const Corners& corners) {
    const Box box = box_of(corners);
    const Vec3 normal = glm::abs(corners.area_normal());
    const float wasted_area = 2.0f * box.half_area() - (normal.x + normal.y + normal.z);
    const float wasted_cells =
        max_of(wasted_area, 0.0f) * grid.cells_per_unit * grid.cells_per_unit;
    return std::cbrt(wasted_cells * static_cast<float>(coarsest_plane(grid, box).spacing));
}

struct BoxPair {
    Box below, above;
};

/// The bounds of the triangle on each side of a plane, within `box`. `error` covers rounding.
TRIPTYCH_HOST_DEVICE inline BoxPair cut(const Corners& corners, const Box& box,
                                        const CutPlane& plane, Vec3 error) {
    const Vec3 select(plane.axis == 0, plane.axis == 1, plane.axis == 2);
    BoxPair sides;
    const auto add_edge = [&](Vec3 from, Vec3 to) {
        const float start = glm::dot(from, select) - plane.position;
        const float end = glm::dot(to, select) - plane.position;
        if (start <= 0.0f) sides.below.grow(from);
        if (start >= 0.0f) sides.above.grow(from);
        if ((start < 0.0f) == (end < 0.0f) || start == 0.0f || end == 0.0f) return;
        const Vec3 crossing = from + (to - from) * (start / (start - end));
        sides.below.grow(crossing);
        sides.above.grow(crossing);
    };
    add_edge(corners.a, corners.b);
    add_edge(corners.b, corners.c);
    add_edge(corners.c, corners.a);
    const auto within_box = [&](const Box& side) {
        return Box{max_of(side.lower - error, box.lower), min_of(side.upper + error, box.upper)};
    };
    return {within_box(sides.below), within_box(sides.above)};
}

/// The box of one of the `count` pieces that together cover a triangle. Each piece finds its own
/// way down the cuts, so a huge triangle is shared among many threads.
TRIPTYCH_HOST_DEVICE inline Box piece_box(const MortonGrid& grid, const Corners& corners,
                                          uint32_t piece, uint32_t count) {
    Box box = box_of(corners);
    if (count == 1) return box;
    // The intersection test's error grows with the whole triangle, however small the piece.
    const Vec3 error = 0x1p-21f * (max_of(glm::abs(box.lower), glm::abs(box.upper)) +
                                   2.0f * max_component(box.extent()));
    box = {box.lower - error, box.upper + error};
    while (count > 1) {
        const CutPlane plane =
            coarsest_plane(grid, {box.lower + 2.0f * error, box.upper - 2.0f * error});
        if (plane.spacing == 0) break;
        const BoxPair sides = cut(corners, box, plane, error);
        if (sides.below.empty() || sides.above.empty()) break;
        const float below_size = max_component(sides.below.extent());
        const float share = below_size / (below_size + max_component(sides.above.extent()));
        const uint32_t below_count =
            glm::clamp(static_cast<uint32_t>(share * count + 0.5f), 1u, count - 1);
        const bool below = piece < below_count;
        box = below ? sides.below : sides.above;
        piece -= below ? 0 : below_count;
        count = below ? below_count : count - below_count;
    }
    return box;
}

}  // namespace triptych::bvh
