#include "render/raster/reference/reference_visibility.h"

#include <algorithm>

#include "kernels/material/inputs.h"
#include "kernels/raster/visibility/cutout.h"

namespace triptych::raster {
namespace {

/// x and y are pixels from the line of sight, times z in perspective.
struct Corner {
    DVec3 clip;
    glm::dvec2 barycentrics;
};

using Polygon = std::vector<Corner>;

struct Snapped {
    int64_t x, y;
    double depth;
    double weight;  ///< For perspective-correct interpolation.
    glm::dvec2 barycentrics;
};

/// Twice the area of the triangle that a point makes with an edge; positive if it is clockwise.
int64_t edge_function(const Snapped& from, const Snapped& to, int64_t x, int64_t y) {
    return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
}

/// For a clockwise triangle, with y pointing down.
bool is_top_or_left(const Snapped& from, const Snapped& to) {
    return to.y < from.y || (to.y == from.y && to.x > from.x);
}

/// Sutherland and Hodgman's step: the part of a polygon where `inside` is not negative.
template <class Distance>
Polygon cut(const Polygon& polygon, Distance inside) {
    Polygon kept;
    for (size_t i = 0; i < polygon.size(); ++i) {
        Corner in = polygon[i], out = polygon[(i + 1) % polygon.size()];
        const bool starts_inside = inside(in.clip) >= 0.0;
        if (starts_inside) kept.push_back(in);
        if (starts_inside == (inside(out.clip) >= 0.0)) continue;
        // Always from the inside outward, so that both triangles of an edge find the same point.
        if (!starts_inside) std::swap(in, out);
        const double t = inside(in.clip) / (inside(in.clip) - inside(out.clip));
        kept.push_back(
            {glm::mix(in.clip, out.clip, t), glm::mix(in.barycentrics, out.barycentrics, t)});
    }
    return kept;
}

class InstanceDrawer {
public:
    InstanceDrawer(const DrawCall& call, uint32_t instance)
        : call_(call),
          view_(call.view),
          drawn_(call.geometry.instances[instance]),
          source_(call.scene.instances[instance]),
          to_clip_(source_.to_world) {
        to_clip_[3] -= DVec3(view_.eye);
        to_clip_ = glm::transpose(glm::dmat3(view_.right, view_.down, view_.forward)) * to_clip_;
    }

    void draw(uint32_t primitive, uint32_t id) const {
        const size_t count = drawn_.corners;
        std::array<Corner, 3> corners{};
        for (size_t k = 0; k < count; ++k) {
            const size_t vertex =
                count == 1 ? primitive : source_.mesh.indices[primitive * count + k];
            corners[k] = {to_clip_ * glm::dvec4(source_.mesh.positions[vertex], 1.0),
                          {k == 1, k == 2}};
        }
        if (count < 3) return draw_stroke(corners[0].clip, corners[1].clip, id);

        const auto draw_fan = [&](std::span<const Corner> polygon) {
            for (size_t k = 2; k < polygon.size(); ++k)
                draw_triangle({snapped(polygon[0]), snapped(polygon[k - 1]), snapped(polygon[k])},
                              primitive, id);
        };
        const auto fits = [&](const Corner& corner) {
            const DVec3 p = corner.clip;
            return p.z >= near() && std::max(std::abs(p.x), std::abs(p.y)) <= reach(p);
        };
        if (std::ranges::all_of(corners, fits)) return draw_fan(corners);
        draw_fan(clipped({corners.begin(), corners.end()}));
    }

private:
    double near() const { return view_.orthographic ? 0.0 : 1e-30; }
    double reach(DVec3 p) const { return guard_band_pixels * (view_.orthographic ? 1.0 : p.z); }

    Polygon clipped(Polygon polygon) const {
        for (const int axis : {0, 1}) {
            polygon = cut(polygon, [&](DVec3 p) { return reach(p) - p[axis]; });
            polygon = cut(polygon, [&](DVec3 p) { return reach(p) + p[axis]; });
        }
        return cut(polygon, [&](DVec3 p) { return p.z - near(); });
    }

    Snapped snapped(const Corner& corner) const {
        const double scale = view_.orthographic ? 1.0 : 1.0 / corner.clip.z;
        const auto on_grid = [&](double pixels) {
            return std::llrint(std::clamp<double>(pixels, -guard_band_pixels, guard_band_pixels) *
                               subpixels);
        };
        return {on_grid(corner.clip.x * scale) + view_.centre.x,
                on_grid(corner.clip.y * scale) + view_.centre.y,
                view_.orthographic ? view_.far - corner.clip.z : scale, scale, corner.barycentrics};
    }

    void draw_triangle(std::array<Snapped, 3> v, uint32_t primitive, uint32_t id) const {
        const int64_t area = edge_function(v[0], v[1], v[2].x, v[2].y);
        const Winding winding = area > 0 ? Winding::clockwise : Winding::counter_clockwise;
        if (area == 0 || winding == call_.culled(drawn_)) return;
        if (area < 0) std::swap(v[1], v[2]);

        const auto [left, right] = std::minmax({v[0].x, v[1].x, v[2].x});
        const auto [top, bottom] = std::minmax({v[0].y, v[1].y, v[2].y});
        const auto pixel = [](int64_t subpixel) {
            return static_cast<int32_t>(subpixel >> subpixel_bits);
        };
        const Rect rect = overlap(Rect{pixel(left), pixel(top), pixel(right), pixel(bottom)},
                                  whole_picture(view_));
        for (int32_t y = rect.y0; y <= rect.y1; ++y) {
            for (int32_t x = rect.x0; x <= rect.x1; ++x) {
                DVec3 share;
                bool covered = true;
                for (int k = 0; k < 3 && covered; ++k) {
                    const Snapped &from = v[(k + 1) % 3], &to = v[(k + 2) % 3];
                    const int64_t inside =
                        edge_function(from, to, x << subpixel_bits, y << subpixel_bits);
                    covered = inside > 0 || (inside == 0 && is_top_or_left(from, to));
                    share[k] = static_cast<double>(inside);
                }
                if (!covered) continue;
                share /= static_cast<double>(std::abs(area));
                if (call_.tests_alpha(drawn_) && !passes_alpha_test(v, share, primitive)) continue;
                write(x, y, glm::dot(share, DVec3(v[0].depth, v[1].depth, v[2].depth)), id);
            }
        }
    }

    bool passes_alpha_test(const std::array<Snapped, 3>& v, DVec3 share, uint32_t primitive) const {
        share *= DVec3(v[0].weight, v[1].weight, v[2].weight);
        const glm::dvec2 barycentrics =
            glm::dmat3x2(v[0].barycentrics, v[1].barycentrics, v[2].barycentrics) * share /
            (share.x + share.y + share.z);
        const MaterialView& material = call_.scene.materials[source_.material];
        const Paint paint = paint_at(triangle_in(source_, primitive), barycentrics);
        const PointLookup lookup{call_.scene.textures.data(), paint};
        return opacity(material, base_color_at(material, paint, lookup).w) >= blend_cutoff;
    }

    /// The shapes of points and lines are a matter of definition, which all paths share.
    void draw_stroke(DVec3 first, DVec3 second, uint32_t id) const {
        Footprint f;
        if (drawn_.corners == 1 ? !set_up_point(view_, first, drawn_.point_radius, f)
                                : !set_up_line(view_, first, second, f))
            return;
        for (int32_t y = f.rect.y0; y <= f.rect.y1; ++y) {
            for (int32_t x = f.rect.x0; x <= f.rect.x1; ++x) {
                if (edge_at(f, 0, x, y) < 0 || edge_at(f, 1, x, y) < 0) continue;
                write(x, y, depth_at(f, to_float(x - f.rect.x0), to_float(y - f.rect.y0)), id);
            }
        }
    }

    void write(int32_t x, int32_t y, double depth, uint32_t id) const {
        const VisibilityBuffer& target = call_.target;
        const int32_t index = target.layout.index(x, y);
        const uint64_t key = fragment_key(static_cast<float>(depth), id);
        if (call_.pass == Pass::translucent && key >= call_.ceiling.key(index)) return;
        const uint64_t old = target.key(index);
        target.set_key(index, call_.pass == Pass::overdraw ? old + 1 : std::max(old, key));
    }

    const DrawCall& call_;
    const View& view_;
    const DrawnMesh& drawn_;
    const InstanceView& source_;
    glm::dmat4x3 to_clip_;
};

}  // namespace

void draw_reference(const Meshlets& meshlets, const DrawCall& call) {
    if (call.pass != Pass::translucent)
        std::fill_n(call.target.words, 2 * call.target.layout.size(), 0u);
    for (uint32_t instance = 0; instance < meshlets.instances.size(); ++instance) {
        const DrawnMesh& drawn = meshlets.instances[instance];
        if (!call.draws(drawn)) continue;
        const InstanceDrawer drawer(call, instance);
        for (uint32_t m = 0; m < meshlets.meshes[meshlets.instance_meshes[instance]].meshlet_count;
             ++m) {
            for (uint32_t i = 0; i < meshlets.meshlets[drawn.first_meshlet + m].primitive_count;
                 ++i) {
                const uint32_t id = (drawn.first_drawn + m) * meshlet_primitives + i;
                drawer.draw(meshlets.primitives[slot_of(drawn, id)], id);
            }
        }
    }
}

}  // namespace triptych::raster
