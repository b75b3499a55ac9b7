#pragma once

#include "kernels/raster/visibility/coverage.h"

/// Points and lines become footprints too, and are drawn by the same code as triangles.
namespace triptych::raster {

inline constexpr float line_radius_pixels = 0.625f;
inline constexpr float min_point_radius_pixels = 0.75f;
inline constexpr float max_point_radius_pixels = 4.0f;

/// A square that faces the viewer, `radius` world units from its centre to its sides.
TRIPTYCH_HOST_DEVICE inline bool set_up_point(const View& view, Vec3 clip, float radius,
                                              Footprint& f) {
    if (!(clip.z > 0.0f)) return false;
    const float depth = z_to_depth(view, clip.z);
    const float scale = view.orthographic ? 1.0f : depth;
    const float reach = clamp_to(radius * scale / view.pixel_size, min_point_radius_pixels,
                                 max_point_radius_pixels);
    const Vec2 centre = Vec2(clip) * scale;
    f = {{depth, 0.0f, 0.0f, depth},
         samples_between(view, centre.x - reach, centre.y - reach, centre.x + reach,
                         centre.y + reach)};
    return !f.rect.empty();
}

/// Cuts a clip-space segment down to what is in front of the eye and near the picture.
TRIPTYCH_HOST_DEVICE inline bool clip_segment(const View& view, DVec3& from, DVec3& to) {
    const DVec3 limit(0.5 * view.width + 2.0, 0.5 * view.height + 2.0, 0.0);
    double enter = 0.0, leave = 1.0;
    for (int plane = 0; plane < 5; ++plane) {
        const auto inside = [&](DVec3 p) {
            const int axis = plane / 2;
            return limit[axis] * (view.orthographic ? 1.0 : p.z) + (plane % 2 ? -p : p)[axis];
        };
        const double at_from = inside(from), at_to = inside(to);
        if (at_from < 0.0 && at_to < 0.0) return false;
        if (at_from < 0.0) enter = glm::max(enter, at_from / (at_from - at_to));
        if (at_to < 0.0) leave = glm::min(leave, at_from / (at_from - at_to));
    }
    const DVec3 step = to - from;
    to = from + step * leave;
    from += step * enter;
    return enter <= leave && (view.orthographic || (from.z > 0.0 && to.z > 0.0));
}

/// The band between two parallel edges, cut off by its rectangle.
TRIPTYCH_HOST_DEVICE inline bool set_up_line(const View& view, DVec3 from, DVec3 to, Footprint& f) {
    if (!clip_segment(view, from, to)) return false;
    const Vec2 start(from / (view.orthographic ? 1.0 : from.z));
    const Vec2 end(to / (view.orthographic ? 1.0 : to.z));
    const float start_depth = z_to_depth(view, static_cast<float>(from.z));
    const float end_depth = z_to_depth(view, static_cast<float>(to.z));
    const Vec2 lower = glm::min(start, end) - line_radius_pixels;
    const Vec2 upper = glm::max(start, end) + line_radius_pixels;
    const float nearest = max_of(start_depth, end_depth);
    f = {{nearest, 0.0f, 0.0f, nearest}, samples_between(view, lower.x, lower.y, upper.x, upper.y)};
    if (f.rect.empty()) return false;
    const float length = glm::distance(start, end);
    if (length < 1.0f) return true;

    constexpr float unit_length = 1 << 22;
    const Vec2 along = (end - start) / length;
    const Vec2 first = Vec2(f.rect.x0, f.rect.y0) - Vec2(view.centre) / subpixels - start;
    for (int side = 0; side < 2; ++side) {
        const Vec2 normal = Vec2(-along.y, along.x) * (side == 0 ? 1.0f : -1.0f);
        f.a[side] = round_to_int(normal.x * unit_length);
        f.b[side] = round_to_int(normal.y * unit_length);
        f.c[side] =
            static_cast<int64_t>((glm::dot(normal, first) + line_radius_pixels) * unit_length);
    }
    const Vec2 slope = along * ((end_depth - start_depth) / length);
    f.depth = start_depth + glm::dot(slope, first);
    f.depth_dx = slope.x;
    f.depth_dy = slope.y;
    return true;
}

}  // namespace triptych::raster
