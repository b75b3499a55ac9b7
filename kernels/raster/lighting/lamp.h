#pragma once

#include "kernels/raster/lanes.h"
#include "kernels/scene/punctual_light.h"

namespace triptych::raster {

inline constexpr uint32_t no_instance = 0xffffffffu;

/// Where a square map of a directional light lies across its beam.
struct BeamWindow {
    Vec2 centre{0.0f};
    float texel = 0.0f;  ///< In world units; zero if there is no such map.

    bool operator==(const BeamWindow&) const = default;
};

/// A light that is shaded directly: a punctual one, the environment's sun, or a glowing mesh.
struct Lamp {
    PunctualLight light;
    float radius = 0.0f;  ///< In radians for a directional light.

    /// A glowing mesh's `intensity` is its radiance, and it shows the area
    /// round_area + max(0, dot(flat_area, direction)).
    Vec3 flat_area{0.0f};
    float round_area = 1.0f;
    /// From the centre to the sides of the rectangle that a flat one looks like; else zero.
    std::array<Vec3, 2> half_sides{};
    bool two_sided = false;
    uint32_t instance = no_instance;

    /// Distances from the light. A directional light has a map of the whole scene and then one of
    /// the camera's surroundings; any other has the faces +X, -X, +Y, -Y, +Z, -Z of a cube.
    const float* shadow_maps = nullptr;
    Vec3 beam_right{0.0f};
    Vec3 beam_down{0.0f};
    std::array<BeamWindow, 2> windows{};

    bool operator==(const Lamp&) const = default;
};

template <class F>
struct Incidence {
    Triple<F> direction;   ///< Towards the lamp.
    Triple<F> irradiance;  ///< On a surface that faces it.
    F solid_angle;         ///< Of a glowing mesh.
    F spread;              ///< Its angular radius.
};

/// incidence_at(), widened to lamps with a size and to any number of lanes.
template <class F>
TRIPTYCH_HOST_DEVICE inline Incidence<F> incidence_from(const Lamp& lamp, const Triple<F>& point) {
    const PunctualLight& light = lamp.light;
    if (light.kind == LightKind::directional)
        return {-light.direction, light.intensity, 1.0f, lamp.radius};
    const Triple<F> offset = Triple<F>(light.position) - point;
    const F squared = dot(offset, offset);
    const Triple<F> direction = unit(offset);
    const F facing = -dot(Triple<F>(lamp.flat_area), direction);
    const F area = (lamp.two_sided ? abs_of(facing) : max_of(facing, F(0.0f))) + lamp.round_area;
    const F nearness = inverse_sqrt(max_of(squared + square(lamp.radius), F(1e-30f)));
    F falloff = clamp_to_unit(F(1.0f) - square(squared * (1.0f / square(light.range)))) * area *
                nearness * nearness;
    if (light.kind == LightKind::spot) {
        const float ramp = max_of(light.cos_inner_cone - light.cos_outer_cone, 1e-3f);
        const F cosine = -dot(direction, Triple<F>(light.direction));
        falloff = falloff * square(clamp_to_unit((cosine - light.cos_outer_cone) * (1.0f / ramp)));
    }
    return {direction, Triple<F>(light.intensity) * falloff, falloff, nearness * lamp.radius};
}

/// The share of a reflection lobe of angular `width` around `direction` that meets a flat lamp.
template <class F>
TRIPTYCH_HOST_DEVICE inline F share_on_lamp(const Lamp& lamp, const Triple<F>& point,
                                            const Triple<F>& direction, const F& width) {
    const Triple<F> offset = Triple<F>(lamp.light.position) - point;
    const F distance =
        dot(offset, Triple<F>(lamp.flat_area)) / dot(direction, Triple<F>(lamp.flat_area));
    const Triple<F> met = direction * distance - offset;
    const F sharpness = F(1.0f) / (width * distance);
    // An S-curve with long tails, as GGX has.
    const auto ramp = [&](const F& x) {
        return x * sharpness * inverse_sqrt(square(x * sharpness) + 1.0f);
    };
    const auto across = [&](Vec3 half_side) {
        const float half = glm::length(half_side);
        const F along = dot(met, Triple<F>(half_side / half));
        return (ramp(along + half) - ramp(along - half)) * 0.5f;
    };
    return select(distance > 0.0f && distance < 1e18f,
                  across(lamp.half_sides[0]) * across(lamp.half_sides[1]), F(0.0f));
}

}  // namespace triptych::raster
