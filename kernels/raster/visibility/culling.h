#pragma once

#include "kernels/raster/visibility/meshlet.h"
#include "kernels/raster/visibility/strokes.h"

namespace triptych::raster {

/// Holds every sample and every depth that the contents of a box can give.
template <class F>
struct ScreenBounds {
    RectOf<IntOf<F>> rect;  ///< Empty if the box is out of sight or falls between samples.
    F nearest;
};

/// How far beyond its projected vertices a mesh can cover samples.
TRIPTYCH_HOST_DEVICE inline float reach_pixels(const DrawnMesh& instance) {
    constexpr float snapping = 4.0f / subpixels;
    return instance.corners == 3 ? snapping : max_point_radius_pixels + snapping;
}

template <class F>
TRIPTYCH_HOST_DEVICE inline ScreenBounds<F> project_box(const View& view, const Affine& to_clip,
                                                        const Triple<F>& centre,
                                                        const Triple<F>& half_extent, float reach) {
    const Triple<F> middle = apply(to_clip, centre);
    const Triple<F> u = Triple<F>(to_clip[0]) * half_extent.x;
    const Triple<F> v = Triple<F>(to_clip[1]) * half_extent.y;
    const Triple<F> w = Triple<F>(to_clip[2]) * half_extent.z;
    const F z_radius = abs_of(u.z) + abs_of(v.z) + abs_of(w.z) + abs_of(middle.z) * 1e-6f;

    F left = infinity, top = infinity, right = -infinity, bottom = -infinity;
    const auto add_corner = [&](const Triple<F>& p) {
        const F scale = view.orthographic ? F(1.0f) : F(1.0f) / p.z;
        left = min_of(left, p.x * scale);
        right = max_of(right, p.x * scale);
        top = min_of(top, p.y * scale);
        bottom = max_of(bottom, p.y * scale);
    };
    const auto add_face = [&](const Triple<F>& p) {
        add_corner(p - u - v);
        add_corner(p - u + v);
        add_corner(p + u - v);
        add_corner(p + u + v);
    };
    add_face(middle - w);
    add_face(middle + w);

    auto hidden = middle.z + z_radius < 0.0f;
    F nearest = z_to_depth(view, middle.z - z_radius) * 1.000001f;
    const auto holds_eye_plane = middle.z - z_radius <= 0.0f;
    if (!view.orthographic && any_of(holds_eye_plane)) {
        // Such a box has no bounded projection: only the sides of the frustum can reject it.
        const auto beyond = [&](float x, float y, int32_t side) {
            const Triple<F> inward = Vec3(x, y, 0.5f * to_float(side) + 1.0f + reach);
            const F radius =
                abs_of(dot(inward, u)) + abs_of(dot(inward, v)) + abs_of(dot(inward, w));
            return dot(inward, middle) + radius < 0.0f;
        };
        hidden = hidden || beyond(1, 0, view.width) || beyond(-1, 0, view.width) ||
                 beyond(0, 1, view.height) || beyond(0, -1, view.height);
        left = select(holds_eye_plane, F(-infinity), left);
        top = select(holds_eye_plane, F(-infinity), top);
        right = select(holds_eye_plane, F(infinity), right);
        bottom = select(holds_eye_plane, F(infinity), bottom);
        nearest = select(holds_eye_plane, F(infinity), nearest);
    }
    left = select(hidden, F(infinity), left);
    return {samples_between(view, left - reach, top - reach, right + reach, bottom + reach),
            nearest};
}

}  // namespace triptych::raster
