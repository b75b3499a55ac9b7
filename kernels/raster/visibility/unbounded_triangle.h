#pragma once

#include "kernels/raster/visibility/coverage.h"

/// Triangles that reach behind the eye or beyond the guard band are never cut into pieces. Their
/// edges come from homogeneous coordinates (Olano and Greer 1997), which leaves out what is behind
/// the eye by itself, and are rounded to the same integer form as any other triangle's.
namespace triptych::raster {

/// Whether all three clip-space corners are beyond one side of the picture, or behind the eye.
TRIPTYCH_HOST_DEVICE inline bool outside_picture(const View& view,
                                                 const std::array<Vec3, 3>& clip) {
    uint32_t shared = ~0u;
    for (const Vec3& p : clip) {
        const float w = view.orthographic ? 1.0f : p.z;
        const float x_limit = (0.5f * to_float(view.width) + 1.0f) * w;
        const float y_limit = (0.5f * to_float(view.height) + 1.0f) * w;
        shared &= (p.x < -x_limit ? 1 : 0) | (p.x > x_limit ? 2 : 0) | (p.y < -y_limit ? 4 : 0) |
                  (p.y > y_limit ? 8 : 0) | (p.z <= 0.0f ? 16 : 0);
    }
    return shared != 0;
}

/// The samples around the part of a homogeneous triangle that is in front of the eye.
TRIPTYCH_HOST_DEVICE inline Rect samples_around(const View& view, const std::array<DVec3, 3>& p) {
    Vec2 lower(infinity), upper(-infinity);
    for (int i = 0; i < 3; ++i) {
        if (!(p[i].z > 0.0)) continue;
        const Vec2 point(p[i] / p[i].z);
        lower = glm::min(lower, point);
        upper = glm::max(upper, point);
        for (const DVec3& other : p) {
            if (other.z > 0.0) continue;
            // The edge to a corner behind the eye runs off to infinity in this direction.
            const DVec3 away = other * p[i].z - p[i] * other.z;
            for (int axis = 0; axis < 2; ++axis) {
                if (away[axis] < 0.0) lower[axis] = -infinity;
                if (away[axis] > 0.0) upper[axis] = infinity;
            }
        }
    }
    return samples_between(view, lower.x - 1.0f, lower.y - 1.0f, upper.x + 1.0f, upper.y + 1.0f);
}

/// `line` joins the two vertices, in pixels from the line of sight, and is positive inside.
TRIPTYCH_HOST_DEVICE inline void set_unbounded_edge(const View& view, Footprint& f, int edge,
                                                    DVec3 line, const ScreenVertex<float>& from,
                                                    const ScreenVertex<float>& to) {
    const bool both_snapped = from.x != unsnapped && to.x != unsnapped;
    const double steepest = glm::max(std::abs(line.x), std::abs(line.y));
    // Between snapped vertices this recovers the very integers that a snapped neighbour has.
    const double scale = both_snapped ? subpixels : 0x1p23 / glm::max(steepest, 1e-200);
    const auto a = static_cast<int32_t>(std::rint(line.x * scale));
    const auto b = static_cast<int32_t>(std::rint(line.y * scale));
    if (from.x != unsnapped || to.x != unsnapped) {
        set_edge_through(f, edge, a, b, from.x != unsnapped ? from : to);
        return;
    }
    const double at_centre = glm::clamp(line.z * scale * subpixels, -0x1p60, 0x1p60);
    set_edge(f, edge, a, b,
             int64_t{a} * ((f.rect.x0 << subpixel_bits) - view.centre.x) +
                 int64_t{b} * ((f.rect.y0 << subpixel_bits) - view.centre.y) +
                 static_cast<int64_t>(std::rint(at_centre)));
}

/// False if nothing of the triangle can be seen.
TRIPTYCH_HOST_DEVICE inline bool set_up_unbounded_triangle(const View& view,
                                                           const ScreenTriangle<float>& v,
                                                           const std::array<Vec3, 3>& clip,
                                                           Winding culled, Footprint& f) {
    if (outside_picture(view, clip)) return false;
    // Every coordinate is a float, so the products in the cross products below are exact.
    std::array<DVec3, 3> p;
    DVec3 depth_times_w;
    f.nearest = 0.0f;
    for (int i = 0; i < 3; ++i) {
        const bool snapped = v[i].x != unsnapped;
        const double w = snapped || view.orthographic ? 1.0 : clip[i].z;
        p[i] =
            snapped
                ? DVec3(Vec2(v[i].x - view.centre.x, v[i].y - view.centre.y) * (1.0f / subpixels),
                        w)
                : DVec3(clip[i].x, clip[i].y, w);
        depth_times_w[i] = snapped || view.orthographic ? v[i].depth : 1.0;
        f.nearest = w > 0.0 ? max_of(f.nearest, v[i].depth) : infinity;
    }
    const std::array lines{glm::cross(p[1], p[2]), glm::cross(p[2], p[0]), glm::cross(p[0], p[1])};
    const double volume = glm::dot(lines[0], p[0]);
    const int32_t sign = volume > 0.0 ? 1 : -1;
    if (!(std::abs(volume) > 0.0) || sign == static_cast<int32_t>(culled)) return false;
    f.rect = samples_around(view, p);
    if (f.rect.empty()) return false;

    DVec3 plane(0.0);
    for (int i = 0; i < 3; ++i) {
        set_unbounded_edge(view, f, i, lines[i] * double(sign), v[(i + 1) % 3], v[(i + 2) % 3]);
        plane += lines[i] * (depth_times_w[i] / volume);
    }
    const glm::dvec2 first =
        glm::dvec2(f.rect.x0, f.rect.y0) - glm::dvec2(view.centre) / double{subpixels};
    f.depth = static_cast<float>(glm::dot(plane, DVec3(first, 1.0)));
    f.depth_dx = static_cast<float>(plane.x);
    f.depth_dy = static_cast<float>(plane.y);
    return true;
}

}  // namespace triptych::raster
