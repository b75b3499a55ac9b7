#pragma once

#include "kernels/raster/lighting/lamp.h"

namespace triptych::raster {

inline constexpr int32_t beam_map_side = 2048;
inline constexpr int32_t cube_map_side = 512;

/// Cube faces overlap by two texels on each side, so that a filter stays within one face.
inline constexpr float cube_face_extent = cube_map_side / (cube_map_side - 4.0f);

/// What a shadow map holds where nothing blocks the light.
inline constexpr float unblocked = 1e30f;

/// A point as a lamp's shadow maps see it.
template <class F>
struct ShadowSpot {
    IntOf<F> index;  ///< Of the nearest texel.
    F x, y;          ///< From that texel's centre.
    F distance;
    F texel;  ///< Its size there, in world units.
};

TRIPTYCH_HOST_DEVICE inline int32_t shadow_map_side(const Lamp& lamp) {
    return lamp.light.kind == LightKind::directional ? beam_map_side : cube_map_side;
}

template <class F>
TRIPTYCH_HOST_DEVICE inline ShadowSpot<F> shadow_spot(const Lamp& lamp, const Triple<F>& point) {
    const int32_t side = shadow_map_side(lamp);
    const Triple<F> p = point - lamp.light.position;
    F x, y, distance, texel, map;
    if (lamp.light.kind == LightKind::directional) {
        const F right = dot(p, Triple<F>(lamp.beam_right)),
                down = dot(p, Triple<F>(lamp.beam_down));
        const BeamWindow &whole = lamp.windows[0], &close = lamp.windows[1];
        const auto is_close =
            max_of(abs_of(right - close.centre.x), abs_of(down - close.centre.y)) <
            close.texel * (0.5f * beam_map_side - 2.0f);
        x = right - select(is_close, F(close.centre.x), F(whole.centre.x));
        y = down - select(is_close, F(close.centre.y), F(whole.centre.y));
        distance = dot(p, Triple<F>(lamp.light.direction));
        texel = select(is_close, F(close.texel), F(whole.texel));
        map = select(is_close, F(1.0f), F(0.0f));
    } else {
        distance = max_of(max_of(abs_of(p.x), abs_of(p.y)), abs_of(p.z));
        const auto along_x = abs_of(p.x) >= distance, along_y = abs_of(p.y) >= distance;
        const Triple<F> turned =
            choose<F>(along_x, p, choose<F>(along_y, {p.y, p.z, p.x}, {p.z, p.x, p.y}));
        x = turned.y;
        y = turned.z;
        texel = distance * (2.0f * cube_face_extent / cube_map_side);
        map = select(along_x, F(0.0f), select(along_y, F(2.0f), F(4.0f))) +
              select(turned.x < 0.0f, F(1.0f), F(0.0f));
    }
    const F scale = F(1.0f) / texel;
    x = clamp_to(x * scale + 0.5f * to_float(side), 1.0f, to_float(side) - 1.01f);
    y = clamp_to(y * scale + 0.5f * to_float(side), 1.0f, to_float(side) - 1.01f);
    const F column = floor_of(x), row = floor_of(y);
    return {to_int((map * to_float(side) + row) * to_float(side) + column), x - column - 0.5f,
            y - row - 0.5f, distance, texel};
}

/// Nine comparisons under a quadratic B-spline, which leaves no trace of the texel grid.
template <class F>
TRIPTYCH_HOST_DEVICE inline F filter_shadow(const Lamp& lamp, const ShadowSpot<F>& spot) {
    const auto weights = [](const F& t) {
        return Triple<F>(square(F(0.5f) - t) * 0.5f, F(0.75f) - t * t, square(t + 0.5f) * 0.5f);
    };
    const Triple<F> across = weights(spot.x);
    const auto along_row = [&](int32_t offset) {
        const auto passed = [&](const F& blocker, const F& weight) {
            return select(blocker >= spot.distance, weight, F(0.0f));
        };
        const IntOf<F> middle = spot.index + offset;
        const auto pair = Lanes<F>::gather_two(lamp.shadow_maps, middle);
        return passed(gather(lamp.shadow_maps, middle - 1), across.x) + passed(pair[0], across.y) +
               passed(pair[1], across.z);
    };
    const int32_t side = shadow_map_side(lamp);
    const F lit = dot(weights(spot.y), Triple<F>(along_row(-side), along_row(0), along_row(side)));
    // Where two thin walls meet, the outermost taps reach round to the lit side.
    return clamp_to_unit(lit * 1.6f - 0.5f);
}

/// The share of a lamp that reaches a surface with this geometric normal.
///
/// `wander` is a point of the unit ball that changes from frame to frame, and is zero in the first.
/// The lookup moves as far as that point of the lamp would move the shadow, so the mean of the
/// frames has penumbras that widen with distance from what casts them.
template <class F>
TRIPTYCH_HOST_DEVICE inline F lamp_visibility(const Lamp& lamp, const Incidence<F>& incidence,
                                              const Triple<F>& position, const Triple<F>& normal,
                                              Vec3 wander) {
    if (!lamp.shadow_maps) return 1.0f;
    const F cosine = dot(normal, incidence.direction);
    const F sine = sqrt_of(max_of(F(1.0f) - cosine * cosine, F(0.0f)));
    // Enough to lift the whole filter clear of the surface's own plane.
    const F lift = shadow_spot(lamp, position).texel * (sine * 1.8f + 0.5f);
    const Triple<F> lifted = position + normal * lift;
    ShadowSpot<F> spot = shadow_spot(lamp, lifted);
    if (lamp.radius > 0.0f && wander != Vec3(0.0f)) {
        const bool beam = lamp.light.kind == LightKind::directional;
        const Triple<F> step =
            Triple<F>(wander) -
            incidence.direction * (dot(Triple<F>(wander), normal) / max_of(cosine, F(0.1f)));
        const F widest = beam ? spot.distance * lamp.radius : F(1.5f * lamp.radius);
        F width = 0.0f;
        // The blocker closest to the point, in the direction of the step, sets the width.
        for (const float share : {0.7f, 0.3f, 0.1f, 0.0f}) {
            const ShadowSpot<F> probe = shadow_spot(lamp, lifted + step * (widest * share));
            const F blocker = gather(lamp.shadow_maps, probe.index);
            const F gap = probe.distance - blocker;
            width = select(gap > 0.0f, (beam ? gap : gap / blocker) * lamp.radius, width);
        }
        spot = shadow_spot(lamp, lifted + step * min_of(width, widest));
    }
    return filter_shadow(lamp, spot);
}

}  // namespace triptych::raster
