#include "render/raster/cpu/draw_tile.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "kernels/raster/visibility/cutout.h"
#include "render/raster/cpu/targets.h"
#include "render/raster/meshlets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/raster/cpu/draw_tile.cpp"
#include <hwy/foreach_target.h>

#include "render/raster/cpu/texture-inl.h"

HWY_BEFORE_NAMESPACE();
namespace triptych::raster::HWY_NAMESPACE {
namespace {

/// Footprints are walked in cells of this size, each of which the edges may reject.
constexpr int32_t cell_side = 16;

/// The samples of a block that one vector holds: whole rows of it.
constexpr int32_t stamp_rows = lane_count / block_side;

Mask key_below(const Ints& depth, const Ints& id, const Ints& other_depth, const Ints& other_id) {
    return depth < other_depth || (depth == other_depth && below_as_unsigned(id, other_id));
}

/// Calls `visit(word, covered, columns, rows)` for each stamp that the footprint may touch. `word`
/// locates the stamp's ids in a visibility buffer.
template <class Visit>
void for_each_stamp(const Footprint& f, const Rect& area, const BlockLayout& layout,
                    Visit&& visit) {
    const Ints lane_x = lane_numbers() & 3, lane_y = lane_numbers() >> 2;
    const std::array<Ints, 3> across{lane_x * f.a[0] + lane_y * f.b[0],
                                     lane_x * f.a[1] + lane_y * f.b[1],
                                     lane_x * f.a[2] + lane_y * f.b[2]};
    for (int32_t top = area.y0 & -stamp_rows; top <= area.y1; top += cell_side) {
        const int32_t bottom = std::min(top + cell_side - 1, area.y1);
        for (int32_t left = area.x0 & -block_side; left <= area.x1; left += cell_side) {
            const int32_t right = std::min(left + cell_side - 1, area.x1);
            const glm::ivec3 first(edge_at(f, 0, left, top), edge_at(f, 1, left, top),
                                   edge_at(f, 2, left, top));
            const auto highest = [&](int k) {
                return first[k] + edge_rise(f, k, cell_side, cell_side);
            };
            if ((highest(0) | highest(1) | highest(2)) < 0) continue;

            std::array<Ints, 3> row{across[0] + first[0], across[1] + first[1],
                                    across[2] + first[2]};
            for (int32_t y = top; y <= bottom; y += stamp_rows) {
                std::array<Ints, 3> edges = row;
                const Floats rows = to_float(lane_y + (y - f.rect.y0));
                Floats columns = to_float(lane_x + (left - f.rect.x0));
                int32_t word = VisibilityBuffer().id_word(layout.index(left, y));
                for (int32_t x = left; x <= right; x += block_side, word += 2 * block_pixels) {
                    visit(word, (edges[0] | edges[1] | edges[2]) > -1, columns, rows);
                    for (int k = 0; k < 3; ++k) edges[k] = edges[k] + f.a[k] * block_side;
                    columns = columns + float{block_side};
                }
                for (int k = 0; k < 3; ++k) row[k] = row[k] + f.b[k] * stamp_rows;
            }
        }
    }
}

class TileDrawer {
public:
    TileDrawer(const DrawCall& call, const Rect& tile)
        : call_(call),
          tile_(tile),
          occludes_(call.culling && call.pass != Pass::overdraw),
          keeps_nearest_(call.pass != Pass::translucent && call.pass != Pass::overdraw) {}

    TRIPTYCH_LANES_ENTRY void draw_group(const GroupOnScreen& group) {
        if (hidden(group.bounds)) return;
        instance_index_ = group.instance;
        instance_ = &call_.geometry.instances[group.instance];
        to_clip_ = clip_transform(call_.view, instance_->to_world);
        const uint32_t first = instance_->first_meshlet + group.first_meshlet;
        if (!call_.culling) {
            for (uint32_t i = 0; i < group.meshlet_count; ++i) draw_meshlet(first + i);
            return;
        }

        std::array<std::array<int32_t, group_meshlets>, 4> sides;
        std::array<float, group_meshlets> nearest;
        std::array<uint32_t, group_meshlets> order;
        uint32_t count = 0;
        const auto last = static_cast<int32_t>(group.meshlet_count) - 1;
        for (int32_t i = 0; i <= last; i += lane_count) {
            const ScreenBounds<Floats> bounds =
                project_meshlets(first, min_of(lane_numbers() + i, last));
            const RectOf<Ints> rect = overlap(bounds.rect, tile_);
            store(&sides[0][i], rect.x0);
            store(&sides[1][i], rect.y0);
            store(&sides[2][i], rect.x1);
            store(&sides[3][i], rect.y1);
            store(&nearest[i], bounds.nearest);
            uint32_t lanes = lane_bits(!rect.empty() && first_lanes(last + 1 - i));
            for (; lanes != 0; lanes &= lanes - 1) {
                // The leading bits of the depth are enough to sort by, and leave room for the
                // index.
                const uint32_t index = i + std::countr_zero(lanes);
                order[count++] = (~bits_as<uint32_t>(nearest[index]) & -group_meshlets) | index;
            }
        }
        sort_nearest_first(std::span(order).first(count));
        for (const uint32_t key : std::span(order).first(count)) {
            const uint32_t i = key % group_meshlets;
            if (!hidden({{sides[0][i], sides[1][i], sides[2][i], sides[3][i]}, nearest[i]}))
                draw_meshlet(first + i);
        }
    }

private:
    [[gnu::noinline]] static void sort_nearest_first(std::span<uint32_t> keys) {
        std::ranges::sort(keys);
    }

    ScreenBounds<Floats> project_meshlets(uint32_t first, const Ints& index) const {
        const Meshlet& meshlet = call_.geometry.meshlets[first];
        const Ints offset = index * int32_t{sizeof(Meshlet) / sizeof(float)};
        const auto read = [&](const Vec3& member) {
            return Triple<Floats>(gather(&member.x, offset), gather(&member.y, offset),
                                  gather(&member.z, offset));
        };
        return project_box(call_.view, to_clip_, read(meshlet.centre), read(meshlet.half_extent),
                           reach_pixels(*instance_));
    }

    /// The tile's own depths are at hand and exact, so no pyramid and no history are needed.
    bool hidden(const ScreenBounds<float>& bounds) const {
        if (!occludes_) return false;
        const Rect area = raster::overlap(bounds.rect, tile_);
        const VisibilityBuffer& target = call_.target;
        for (int32_t y = area.y0 & -stamp_rows; y <= area.y1; y += stamp_rows) {
            const int32_t left = area.x0 & -block_side;
            const uint32_t* depths =
                target.words + target.id_word(target.layout.index(left, y)) + block_pixels;
            Ints farthest = load(depths);
            for (int32_t x = left + block_side; x <= area.x1; x += block_side)
                farthest = min_of(farthest, load(depths += 2 * block_pixels));
            if (any_of(float_from_bits(farthest) <= bounds.nearest)) return false;
        }
        return true;
    }

    TRIPTYCH_LANES_ENTRY void draw_meshlet(uint32_t stored) {
        const Meshlet& meshlet = call_.geometry.meshlets[stored];
        const float* coordinates = call_.geometry.coordinates + meshlet.first_coordinate;
        for (int32_t i = 0, count = meshlet.vertex_count; i < count; i += lane_count) {
            const Triple<Floats> position(load(coordinates + i), load(coordinates + count + i),
                                          load(coordinates + 2 * count + i));
            const ScreenVertex<Floats> vertex = snap(call_.view, apply(to_clip_, position));
            store(&points_[2 * i],
                  Ints(hn::InterleaveWholeLower(int_tag, vertex.x.raw, vertex.y.raw)));
            store(&points_[2 * i + lane_count],
                  Ints(hn::InterleaveWholeUpper(int_tag, vertex.x.raw, vertex.y.raw)));
            store(&depths_[i], vertex.depth);
        }

        // Vectors find the primitives that may cover a sample of the tile; few of a dense mesh do.
        const uint32_t* corners = call_.geometry.corners + size_t{stored} * meshlet_primitives;
        uint64_t candidates = 0;
        for (int32_t i = 0; i < meshlet.primitive_count; i += lane_count) {
            ScreenTriangle<Floats> snapped;
            for (int k = 0; k < 3; ++k) {
                const auto point =
                    gather_pairs(points_.data(), corner_vertex(load(corners + i), k) << 1);
                snapped[k] = {point[0], point[1], 0.0f};
            }
            Mask wanted = first_lanes(meshlet.primitive_count - i);
            if (instance_->corners == 3) {
                wanted = wanted && (has_unsnapped_vertex(snapped) ||
                                    !overlap(samples_around(snapped), tile_).empty());
            }
            candidates |= uint64_t{lane_bits(wanted)} << i;
        }

        const uint32_t first_id =
            (stored - instance_->first_meshlet + instance_->first_drawn) * meshlet_primitives;
        const bool plain = keeps_nearest_ && !call_.tests_alpha(*instance_);
        const Winding culled = call_.culled(*instance_);
        for (; candidates != 0; candidates &= candidates - 1) {
            const int i = std::countr_zero(candidates);
            const ScreenTriangle<float> snapped{vertex(corners[i], 0), vertex(corners[i], 1),
                                                vertex(corners[i], 2)};
            if (instance_->corners != 3 || raster::has_unsnapped_vertex(snapped)) {
                draw_from_positions(meshlet, corners[i], snapped, first_id + i);
                continue;
            }
            Footprint f;
            f.rect = raster::overlap(raster::samples_around(snapped), whole_picture(call_.view));
            if (!set_up_triangle(snapped, culled, f)) continue;
            if (plain && f.nearest <= call_.view.eye_depth) {
                draw_plain(f, first_id + i);
            } else {
                draw_general(f, first_id + i);
            }
        }
    }

    ScreenVertex<float> vertex(uint32_t corners, int corner) const {
        const uint32_t i = corner_vertex(corners, corner);
        return {static_cast<int32_t>(points_[2 * i]), static_cast<int32_t>(points_[2 * i + 1]),
                depths_[i]};
    }

    TRIPTYCH_LANES_ENTRY void draw_from_positions(const Meshlet& meshlet, uint32_t corners,
                                                  ScreenTriangle<float> snapped, uint32_t id) {
        Footprint f;
        if (set_up_from_positions(call_, *instance_, meshlet, corners, snapped, f))
            draw_general(f, id);
    }

    static void keep_nearest(uint32_t* ids, const Mask& covered, const Ints& depth,
                             const Ints& id) {
        const Ints old_id = load(ids), old_depth = load(ids + block_pixels);
        const Mask wins = covered && key_below(old_depth, old_id, depth, id);
        store(ids, select(wins, id, old_id));
        store(ids + block_pixels, select(wins, depth, old_depth));
    }

    /// A solid triangle in front of the eye, which its edges alone bound.
    void draw_plain(const Footprint& f, uint32_t id) {
        uint32_t* words = call_.target.words;
        const BlockLayout layout = call_.target.layout;
        for_each_stamp(f, raster::overlap(f.rect, tile_), layout,
                       [&](int32_t word, const Mask& covered, const Floats& x, const Floats& y) {
                           keep_nearest(words + word, covered, bits_of(depth_at(f, x, y)),
                                        static_cast<int32_t>(id));
                       });
    }

    TRIPTYCH_LANES_ENTRY void draw_general(const Footprint f, uint32_t primitive) {
        const Rect area = raster::overlap(f.rect, tile_);
        if (area.empty()) return;
        const Vec2 last(f.rect.x1 - f.rect.x0, f.rect.y1 - f.rect.y0);
        const Ints id = static_cast<int32_t>(primitive);
        const bool tests_alpha = call_.tests_alpha(*instance_);
        std::optional<Cutout> cutout;
        const auto visit = [&](int32_t word, Mask covered, const Floats& x, const Floats& y) {
            const Floats depth = depth_at(f, x, y);
            covered = covered && min_of(min_of(x, y), min_of(last.x - x, last.y - y)) >= 0.0f &&
                      depth <= call_.view.eye_depth;
            uint32_t* ids = call_.target.words + word;
            if (call_.pass == Pass::overdraw) {
                store(ids, load(ids) + select(covered, Ints(1), Ints(0)));
                return;
            }
            if (call_.pass == Pass::translucent) {
                const uint32_t* above = call_.ceiling.words + word;
                covered = covered &&
                          key_below(bits_of(depth), id, load(above + block_pixels), load(above));
            }
            if (tests_alpha) {
                if (!any_of(covered && depth >= float_from_bits(load(ids + block_pixels)))) return;
                if (!cutout)
                    cutout.emplace(call_, instance_index_, primitive,
                                   glm::ivec2(f.rect.x0, f.rect.y0));
                covered = covered && cutout->keeps(x, y);
            }
            keep_nearest(ids, covered, bits_of(depth), id);
        };
        for_each_stamp(f, area, call_.target.layout, visit);
    }

    const DrawCall& call_;
    Rect tile_;
    bool occludes_;
    bool keeps_nearest_;
    uint32_t instance_index_ = 0;
    const DrawnMesh* instance_ = nullptr;
    Affine to_clip_;
    std::array<uint32_t, size_t{2} * max_meshlet_vertices> points_;  ///< Snapped x and y in turn.
    std::array<float, max_meshlet_vertices> depths_;
};

void draw_tile(const DrawCall& call, const Rect& tile, std::span<const GroupOnScreen> groups,
               std::span<const uint32_t> listed) {
    TileDrawer drawer(call, tile);
    for (const uint32_t index : listed) drawer.draw_group(groups[index]);
}

}  // namespace
}  // namespace triptych::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::raster {

HWY_EXPORT(draw_tile);

void draw_tile(const DrawCall& call, const Rect& tile, std::span<const GroupOnScreen> groups,
               std::span<const uint32_t> listed) {
    HWY_DYNAMIC_DISPATCH(draw_tile)(call, tile, groups, listed);
}

}  // namespace triptych::raster
#endif
