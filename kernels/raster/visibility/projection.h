#pragma once

#include "kernels/core/box.h"
#include "kernels/raster/lanes.h"
#include "kernels/scene/camera.h"

namespace triptych::raster {

inline constexpr int32_t subpixel_bits = 8;
inline constexpr float subpixels = 1 << subpixel_bits;

/// Vertices within this many pixels of the picture's centre snap to the subpixel grid. An edge
/// between two of them spans at most 2^23 subpixels.
inline constexpr float guard_band_pixels = 16384.0f;

/// A camera as the rasteriser uses it. Sample (i, j) lies at subpixel (256 i, 256 j).
///
/// Depth is reversed, so that larger is nearer and zero is nothing, and is linear across the
/// screen: 1/z in perspective, which needs neither a near nor a far plane, and `far` - z otherwise.
struct View {
    Vec3 eye{0.0f};
    Vec3 right{0.0f};  ///< Scaled to pixels, as is `down`.
    Vec3 down{0.0f};
    Vec3 forward{0.0f};
    float pixel_size = 0.0f;  ///< In world units; at unit distance in perspective.
    glm::ivec2 centre{0};     ///< Where the line of sight meets the screen, in subpixels.
    int32_t width = 0;
    int32_t height = 0;
    float far = 0.0f;
    float eye_depth = infinity;  ///< Anything nearer is behind the eye.
    bool orthographic = false;

    bool operator==(const View&) const = default;
};

/// `jitter` moves every sample from its pixel's centre. `bounds` holds all that will be drawn.
inline View make_view(const CameraView& camera, const Box& bounds, Vec2 jitter = Vec2(0.0f)) {
    const Vec2 size(camera.width, camera.height);
    const float pixel_size = 2.0f * camera.half_extent.y / size.y;
    View view{.eye = camera.eye,
              .right = camera.right / pixel_size,
              .down = -camera.up / pixel_size,
              .forward = camera.forward,
              .pixel_size = pixel_size,
              .centre = glm::ivec2(glm::round((0.5f * size - 0.5f - jitter) * subpixels)),
              .width = static_cast<int32_t>(camera.width),
              .height = static_cast<int32_t>(camera.height),
              .orthographic = camera.orthographic};
    if (camera.orthographic && !bounds.empty()) {
        const float middle = glm::dot(bounds.centre() - camera.eye, camera.forward);
        view.far = max_of(middle, 0.0f) * 1.001f + bounds.diagonal();
        view.eye_depth = view.far;
    }
    return view;
}

/// Distance along the line of sight.
template <class F>
TRIPTYCH_HOST_DEVICE inline F depth_to_z(const View& view, const F& depth) {
    return view.orthographic ? F(view.far) - depth : F(1.0f) / depth;
}

template <class F>
TRIPTYCH_HOST_DEVICE inline F z_to_depth(const View& view, const F& z) {
    return view.orthographic ? F(view.far) - z : exact_reciprocal(z);
}

/// From a mesh to clip space: pixels times z across and down, and z. Every product is fused
/// explicitly, so that a vertex lands on the same bits in every meshlet that holds a copy of it.
TRIPTYCH_HOST_DEVICE inline Affine clip_transform(const View& view, const Affine& to_world) {
    const auto along = [](Vec3 axis, Vec3 v) {
        return fused(axis.x, v.x, fused(axis.y, v.y, axis.z * v.z));
    };
    const auto column = [&](Vec3 v) {
        return Vec3(along(view.right, v), along(view.down, v), along(view.forward, v));
    };
    return {column(to_world[0]), column(to_world[1]), column(to_world[2]),
            column(to_world[3] - view.eye)};
}

template <class F>
TRIPTYCH_HOST_DEVICE inline Triple<F> apply(const Affine& m, const Triple<F>& p) {
    const auto row = [&](float x, float y, float z, float offset) {
        return fused(F(x), p.x, fused(F(y), p.y, fused(F(z), p.z, F(offset))));
    };
    return {row(m[0].x, m[1].x, m[2].x, m[3].x), row(m[0].y, m[1].y, m[2].y, m[3].y),
            row(m[0].z, m[1].z, m[2].z, m[3].z)};
}

/// The `x` of a vertex that is behind the eye or beyond the guard band.
inline constexpr int32_t unsnapped = std::numeric_limits<int32_t>::min();

template <class F>
struct ScreenVertex {
    IntOf<F> x, y;  ///< In subpixels.
    F depth;
};

template <class F>
TRIPTYCH_HOST_DEVICE inline ScreenVertex<F> snap(const View& view, const Triple<F>& clip) {
    using Int = IntOf<F>;
    const F depth = z_to_depth(view, clip.z);
    const F scale = view.orthographic ? F(subpixels) : depth * subpixels;
    const F x = clip.x * scale;
    const F y = clip.y * scale;
    const F limit = guard_band_pixels * subpixels;
    const auto snaps = scale > 0.0f && abs_of(x) < limit && abs_of(y) < limit;
    return {select(snaps, round_to_int(select(snaps, x, F(0.0f))) + view.centre.x, Int(unsnapped)),
            round_to_int(select(snaps, y, F(0.0f))) + view.centre.y, depth};
}

/// The samples from (x0, y0) to (x1, y1) inclusive.
template <class Int>
struct RectOf {
    Int x0, y0, x1, y1;

    TRIPTYCH_HOST_DEVICE auto empty() const { return x0 > x1 || y0 > y1; }
};
using Rect = RectOf<int32_t>;

template <class Int>
TRIPTYCH_HOST_DEVICE inline RectOf<Int> overlap(const RectOf<Int>& a, const Rect& b) {
    return {max_of(a.x0, Int(b.x0)), max_of(a.y0, Int(b.y0)), min_of(a.x1, Int(b.x1)),
            min_of(a.y1, Int(b.y1))};
}

TRIPTYCH_HOST_DEVICE inline Rect whole_picture(const View& view) {
    return {0, 0, view.width - 1, view.height - 1};
}

/// The picture's samples within the given pixel offsets from the line of sight, which may be
/// infinite.
template <class F>
TRIPTYCH_HOST_DEVICE inline RectOf<IntOf<F>> samples_between(const View& view, const F& left,
                                                             const F& top, const F& right,
                                                             const F& bottom) {
    const auto at_most = [](const F& x) {
        return to_int(floor_of(clamp_to(x, -2 * guard_band_pixels, 2 * guard_band_pixels)));
    };
    const Vec2 centre = Vec2(view.centre) * (1.0f / subpixels);
    return overlap(RectOf<IntOf<F>>{-at_most(-left - centre.x), -at_most(-top - centre.y),
                                    at_most(right + centre.x), at_most(bottom + centre.y)},
                   whole_picture(view));
}

}  // namespace triptych::raster
