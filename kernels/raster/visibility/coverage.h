#pragma once

#include <array>

#include "kernels/raster/visibility/projection.h"

/// The coverage rule. Vertices snap to 1/256 pixel; a sample is covered if it is inside all three
/// edges, or exactly on a top or left one. Edge functions are exact integers that change only their
/// sign when the edge is reversed, so triangles that share an edge cover each sample exactly once.
namespace triptych::raster {

struct DepthPlane {
    float depth;  ///< At the first sample of the footprint's rectangle.
    float depth_dx, depth_dy;
    float nearest;  ///< Caps the depth, so that rounding cannot undo an occlusion test.
};

/// The samples that a triangle, line or point covers, and its depth at each.
struct alignas(16) Footprint : DepthPlane {
    Rect rect;
    /// Sample (rect.x0 + i, rect.y0 + j) is covered if a i + b j + c >= 0 for all three edges.
    /// Neither a nor b exceeds 2^23 in size.
    std::array<int64_t, 3> c;
    std::array<int32_t, 3> a, b;
};

/// Most samples in either direction over which edge_at() may be stepped in 32 bits.
inline constexpr int32_t max_edge_steps = 64;

/// An edge function at a sample. Saturating it keeps its sign for max_edge_steps.
TRIPTYCH_HOST_DEVICE inline int32_t edge_at(const Footprint& f, int edge, int32_t x, int32_t y) {
    constexpr int64_t limit = (1 << 30) - 1;
    const int64_t value =
        int64_t{f.a[edge]} * (x - f.rect.x0) + int64_t{f.b[edge]} * (y - f.rect.y0) + f.c[edge];
    return static_cast<int32_t>(value > limit ? limit : value < -limit ? -limit : value);
}

/// How much an edge function can rise from the first sample of a block to any other.
TRIPTYCH_HOST_DEVICE inline int32_t edge_rise(const Footprint& f, int edge, int32_t width,
                                              int32_t height) {
    return max_of(f.a[edge], 0) * (width - 1) + max_of(f.b[edge], 0) * (height - 1);
}

/// At `columns` and `rows` from the rectangle's first sample. Always positive.
template <class F>
TRIPTYCH_HOST_DEVICE inline F depth_at(const DepthPlane& f, const F& columns, const F& rows) {
    const F depth = fused(F(f.depth_dx), columns, fused(F(f.depth_dy), rows, F(f.depth)));
    return max_of(min_of(depth, F(f.nearest)), F(1e-37f));
}

/// Stores the edge whose function is `value` at the rectangle's first sample and grows by (a, b)
/// per subpixel.
TRIPTYCH_HOST_DEVICE inline void set_edge(Footprint& f, int edge, int32_t a, int32_t b,
                                          int64_t value) {
    const bool top_or_left = a > 0 || (a == 0 && b > 0);
    f.a[edge] = a;
    f.b[edge] = b;
    // Samples are whole pixels apart, so the subpixel bits cannot change any sample's sign.
    f.c[edge] = (value - (top_or_left ? 0 : 1)) >> subpixel_bits;
}

TRIPTYCH_HOST_DEVICE inline void set_edge_through(Footprint& f, int edge, int32_t a, int32_t b,
                                                  const ScreenVertex<float>& vertex) {
    set_edge(f, edge, a, b,
             int64_t{a} * ((f.rect.x0 << subpixel_bits) - vertex.x) +
                 int64_t{b} * ((f.rect.y0 << subpixel_bits) - vertex.y));
}

template <class F>
using ScreenTriangle = std::array<ScreenVertex<F>, 3>;

template <class F>
TRIPTYCH_HOST_DEVICE inline auto has_unsnapped_vertex(const ScreenTriangle<F>& v) {
    return min_of(v[0].x, min_of(v[1].x, v[2].x)) == IntOf<F>(unsnapped);
}

/// The samples around a snapped triangle. Most triangles of a dense mesh have none.
template <class F>
TRIPTYCH_HOST_DEVICE inline RectOf<IntOf<F>> samples_around(const ScreenTriangle<F>& v) {
    constexpr int32_t round_up = (1 << subpixel_bits) - 1;
    return {(min_of(v[0].x, min_of(v[1].x, v[2].x)) + round_up) >> subpixel_bits,
            (min_of(v[0].y, min_of(v[1].y, v[2].y)) + round_up) >> subpixel_bits,
            max_of(v[0].x, max_of(v[1].x, v[2].x)) >> subpixel_bits,
            max_of(v[0].y, max_of(v[1].y, v[2].y)) >> subpixel_bits};
}

/// The order of a triangle's corners as the viewer sees it.
enum class Winding : int8_t { counter_clockwise = -1, none = 0, clockwise = 1 };

/// Completes a footprint whose `rect` is set. False if the triangle has no area or is culled.
TRIPTYCH_HOST_DEVICE inline bool set_up_triangle(const ScreenTriangle<float>& v, Winding culled,
                                                 Footprint& f) {
    const int64_t area =
        int64_t{v[1].x - v[0].x} * (v[2].y - v[0].y) - int64_t{v[1].y - v[0].y} * (v[2].x - v[0].x);
    const int32_t sign = area > 0 ? 1 : -1;
    if (area == 0 || sign == static_cast<int32_t>(culled)) return false;

    const auto set = [&](int edge, const ScreenVertex<float>& from, const ScreenVertex<float>& to) {
        set_edge_through(f, edge, sign * (from.y - to.y), sign * (to.x - from.x), from);
    };
    set(0, v[1], v[2]);
    set(1, v[2], v[0]);
    set(2, v[0], v[1]);

    const float scale = subpixels * exact_reciprocal(abs_of(static_cast<float>(area)));
    const float rise1 = (v[1].depth - v[0].depth) * scale;
    const float rise2 = (v[2].depth - v[0].depth) * scale;
    f.depth_dx = fused(to_float(f.a[1]), rise1, to_float(f.a[2]) * rise2);
    f.depth_dy = fused(to_float(f.b[1]), rise1, to_float(f.b[2]) * rise2);
    const float columns = to_float((f.rect.x0 << subpixel_bits) - v[0].x) * (1.0f / subpixels);
    const float rows = to_float((f.rect.y0 << subpixel_bits) - v[0].y) * (1.0f / subpixels);
    f.depth = fused(f.depth_dx, columns, fused(f.depth_dy, rows, v[0].depth));
    f.nearest = max_of(v[0].depth, max_of(v[1].depth, v[2].depth));
    return true;
}

}  // namespace triptych::raster
