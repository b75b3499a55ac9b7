#pragma once

#include "kernels/raster/visibility/projection.h"
#include "kernels/raster/visibility/visibility_buffer.h"

/// Screen-space ambient occlusion at half resolution, for the detail that is finer than the light
/// volume. Each pass's run() does one row of lanes that starts at (x, y).
namespace triptych::raster {

/// Of the angle between the taps of a spiral.
inline constexpr float golden_cosine = -0.7373689f;
inline constexpr float golden_sine = 0.6754903f;

/// Three planes with a margin of zeros, wide enough for a filter or a whole vector to run into.
struct OcclusionImage {
    static constexpr int32_t margin = 2;

    float* z = nullptr;  ///< Along the line of sight; zero where nothing is. Null if switched off.
    float* noisy = nullptr;
    float* smooth = nullptr;
    int32_t width = 0;
    int32_t height = 0;

    TRIPTYCH_HOST_DEVICE int32_t stride() const { return width + 2 * margin + block_pixels; }
    TRIPTYCH_HOST_DEVICE size_t plane_size() const {
        return size_t{1} * stride() * (height + 2 * margin);
    }

    template <class Int>
    TRIPTYCH_HOST_DEVICE Int index(const Int& x, const Int& y) const {
        return (y + margin) * stride() + x + margin;
    }
};

/// The width of a full-resolution pixel at distance `z`.
template <class F>
TRIPTYCH_HOST_DEVICE inline F pixel_width(const View& view, const F& z) {
    return (view.orthographic ? F(1.0f) : z) * view.pixel_size;
}

/// How fast a neighbour's weight falls with its difference in z.
template <class F>
TRIPTYCH_HOST_DEVICE inline F depth_sharpness(const View& view, const F& z) {
    return F(1.0f / 16.0f) / max_of(pixel_width(view, z), F(1e-30f));
}

struct HalveDepth {
    View view;
    VisibilityBuffer visibility;
    OcclusionImage image;

    template <class F>
    TRIPTYCH_HOST_DEVICE void run(int32_t x, int32_t y) const {
        using Int = IntOf<F>;
        const Int column = Lanes<F>::counting_from(x);
        const F depth = visibility.depth(
            visibility.layout.index(min_of(column, Int(image.width - 1)) << 1, Int(2 * y)));
        store(image.z + image.index(x, y),
              select(depth > 0.0f && column < image.width, depth_to_z(view, depth), F(0.0f)));
    }
};

/// Each pixel looks along a spiral for surfaces that rise above its own plane. The spiral turns in
/// a 4x4 pattern, which SmoothOcclusion averages away.
struct FindOcclusion {
    View view;
    OcclusionImage image;
    float radius = 0.0f;    ///< In world units.
    Vec2 turn{1.0f, 0.0f};  ///< Of the whole pattern, from frame to frame.

    template <class F>
    TRIPTYCH_HOST_DEVICE void run(int32_t x, int32_t y) const {
        constexpr int32_t taps = 10;
        const int32_t here = image.index(x, y);
        const F z = Lanes<F>::load(image.z + here);
        if (!any_of(z > 0.0f)) return store(image.noisy + here, F(1.0f));
        const IntOf<F> columns = Lanes<F>::counting_from(x);
        const F column = to_float(columns), row = to_float(y);
        const Triple<F> centre = position(column, row, z);
        const auto tangent = [&](int32_t step, float dx, float dy) {
            const F after = Lanes<F>::load(image.z + here + step),
                    before = Lanes<F>::load(image.z + here - step);
            return unit(choose<F>(abs_of(after - z) < abs_of(before - z),
                                  position(column + dx, row + dy, after) - centre,
                                  centre - position(column - dx, row - dy, before)));
        };
        const Triple<F> normal = unit(cross(tangent(image.stride(), 0, 1), tangent(1, 1, 0)));

        const F texel = max_of(pixel_width(view, z) * 2.0f, F(1e-30f));
        const F reach = clamp_to(F(radius) / texel, 3.0f, 3.0f + 0.1f * to_float(image.height));
        const F falloff = F(0.5f) / square(reach * texel);
        const IntOf<F> pattern = ((columns + y) & 3) * 4 + (columns & 3);
        const F angle = to_float(pattern) * (1.0f / 16.0f),
                start = to_float(pattern * 7 & 15) * (1.0f / 16.0f);
        // A diamond stands in for a circle, which saves a sine and a cosine.
        const Triple<F> heading =
            unit(Triple<F>(abs_of(angle * 4.0f - 2.0f) - 1.0f,
                           abs_of(abs_of(angle * 4.0f - 1.0f) - 2.0f) - 1.0f, 0.0f));
        F dx = heading.x * turn.x - heading.y * turn.y,
          dy = heading.x * turn.y + heading.y * turn.x;
        F blocked = 0.0f;
        for (int32_t i = 0; i < taps; ++i) {
            const F share = (start + to_float(i)) * (1.0f / taps);
            const F distance = reach * share * (share * 0.6f + 0.4f) + 1.0f;
            const F tap_x =
                floor_of(clamp_to(column + dx * distance + 0.5f, 0.0f, to_float(image.width - 1)));
            const F tap_y =
                floor_of(clamp_to(row + dy * distance + 0.5f, 0.0f, to_float(image.height - 1)));
            const F tap_z = gather(image.z, image.index(to_int(tap_x), to_int(tap_y)));
            const Triple<F> offset = position(tap_x, tap_y, tap_z) - centre;
            const F rise = dot(normal, unit(offset)) - 0.12f;
            blocked =
                blocked + select(tap_z > 0.0f && rise > 0.0f,
                                 rise * max_of(F(1.0f) - dot(offset, offset) * falloff, F(0.0f)),
                                 F(0.0f));
            const F turned = dx * golden_cosine - dy * golden_sine;
            dy = dx * golden_sine + dy * golden_cosine;
            dx = turned;
        }
        store(image.noisy + here, max_of(F(1.0f) - blocked * (1.9f / taps), F(0.0f)));
    }

private:
    template <class F>
    TRIPTYCH_HOST_DEVICE Triple<F> position(const F& column, const F& row, const F& z) const {
        const Vec2 centre = Vec2(view.centre) * (1.0f / subpixels);
        const F width = pixel_width(view, z);
        return {(column * 2.0f - centre.x) * width, (row * 2.0f - centre.y) * width, z};
    }
};

struct SmoothOcclusion {
    View view;
    OcclusionImage image;

    template <class F>
    TRIPTYCH_HOST_DEVICE void run(int32_t x, int32_t y) const {
        const int32_t here = image.index(x, y);
        const F z = Lanes<F>::load(image.z + here);
        const F sharpness = depth_sharpness(view, z);
        F sum = Lanes<F>::load(image.noisy + here), total = 1.0f;
        // The first twelve of a 5x5 square, each with the tap opposite. The two agreeing with the
        // centre's slope counts as much as being close to it.
        for (int32_t i = 0; i < 12; ++i) {
            const int32_t dx = i % 5 - 2, dy = i / 5 - 2, step = dy * image.stride() + dx;
            const float share = (dx * dx == 4 ? 0.5f : 1.0f) * (dy * dy == 4 ? 0.5f : 1.0f);
            const F ahead = Lanes<F>::load(image.z + here + step),
                    behind = Lanes<F>::load(image.z + here - step);
            const F bend = abs_of(ahead + behind - z - z);
            const auto add = [&](const F& tap_z, int32_t index) {
                const F error = min_of(abs_of(tap_z - z), bend) * sharpness;
                const F weight =
                    select(error < 1.0f && tap_z > 0.0f, (F(1.0f) - error) * share, F(0.0f));
                sum = sum + Lanes<F>::load(image.noisy + index) * weight;
                total = total + weight;
            };
            add(ahead, here + step);
            add(behind, here - step);
        }
        store(image.smooth + here, sum / total);
    }
};

/// One less the occlusion at a full-resolution pixel whose surface is at `z`.
template <class F>
TRIPTYCH_HOST_DEVICE inline F openness_at(const View& view, const OcclusionImage& image,
                                          const IntOf<F>& x, const IntOf<F>& y, const F& z) {
    if (!image.z) return 1.0f;
    const F right = to_float(x & 1) * 0.5f, below = to_float(y & 1) * 0.5f;
    const F sharpness = depth_sharpness(view, z);
    F sum = 1e-6f, total = 1e-6f;
    for (int32_t row = 0; row < 2; ++row) {
        const IntOf<F> index = image.index(x >> 1, (y >> 1) + row);
        const auto depths = Lanes<F>::gather_two(image.z, index);
        const auto values = Lanes<F>::gather_two(image.smooth, index);
        for (int32_t k = 0; k < 2; ++k) {
            const F share = (k ? right : F(1.0f) - right) * (row ? below : F(1.0f) - below);
            const F weight = share / (square((depths[k] - z) * sharpness * 4.0f) + 1.0f);
            sum = sum + select(depths[k] > 0.0f, values[k] * weight, F(0.0f));
            total = total + select(depths[k] > 0.0f, weight, F(0.0f));
        }
    }
    return sum / total;
}

}  // namespace triptych::raster
