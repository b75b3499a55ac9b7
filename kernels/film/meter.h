#pragma once

#include "kernels/core/color.h"
#include "kernels/film/film.h"

// A light meter: a sparse grid of probes over the film, in zones that are large enough for their
// means to be steady at one sample per pixel.

namespace triptych {

inline constexpr uint32_t meter_zones_across = 8;
inline constexpr uint32_t meter_zone_side = 16;  ///< In probes.
inline constexpr uint32_t meter_zones = meter_zones_across * meter_zones_across;
inline constexpr uint32_t meter_strips = meter_zones * meter_zone_side;

struct MeterReading {
    float key = 0.0f;       ///< Typical luminance of the scene, background excluded.
    float coverage = 0.0f;  ///< Share of the film that shows the scene.
};

/// One row of one zone: the luminance summed over the probes that show the scene, and their count.
TRIPTYCH_HOST_DEVICE inline Vec2 meter_strip(const FilmView& film, uint32_t strip) {
    constexpr uint32_t probes_across = meter_zones_across * meter_zone_side;
    const uint32_t zone = strip / meter_zone_side;
    const uint32_t row = zone / meter_zones_across * meter_zone_side + strip % meter_zone_side;
    const uint32_t y = (2 * row + 1) * film.height / (2 * probes_across);
    Vec2 sum(0.0f);
    for (uint32_t i = 0; i < meter_zone_side; ++i) {
        const uint32_t column = zone % meter_zones_across * meter_zone_side + i;
        const Vec4 pixel = film.at((2 * column + 1) * film.width / (2 * probes_across), y);
        if (pixel.w > 0.5f) sum += Vec2(luminance(Vec3(pixel)), 1.0f);
    }
    return sum;
}

/// The logarithm of a zone's mean, weighted by the probes in it; that weight; and those probes.
/// A zone that is quite black has no weight: no exposure would bring it up.
TRIPTYCH_HOST_DEVICE inline Vec3 meter_zone(const Vec2* strips, uint32_t zone) {
    Vec2 sum(0.0f);
    for (uint32_t i = 0; i < meter_zone_side; ++i) sum += strips[zone * meter_zone_side + i];
    if (!(sum.x > 0.0f)) return {0.0f, 0.0f, sum.y};
    return {sum.y * std::log2(sum.x / sum.y), sum.y, sum.y};
}

/// The geometric mean of the zones, which a lamp in one of them hardly moves.
TRIPTYCH_HOST_DEVICE inline MeterReading meter_total(const Vec3* zones) {
    Vec3 sum(0.0f);
    for (uint32_t zone = 0; zone < meter_zones; ++zone) sum += zones[zone];
    if (sum.y == 0.0f) return {};
    return {std::exp2(sum.x / sum.y), sum.z / (meter_strips * meter_zone_side)};
}

/// The gain that rescues a burnt-out or murky picture, and 1 for any other. Only a view that the
/// scene fills is brightened: a dark object against a lit background is meant to be dark.
TRIPTYCH_HOST_DEVICE inline float automatic_gain(MeterReading reading) {
    constexpr float darkest_key = 0.11f;
    constexpr float brightest_key = 1.0f;
    constexpr float burnt_out_key = 0.4f;  // Where a picture far too bright is brought to.
    constexpr float max_gain = 256.0f;
    if (!(reading.key > 0.0f)) return 1.0f;
    if (reading.key > brightest_key) {
        return max_of(brightest_key / square(reading.key), burnt_out_key / reading.key);
    }
    const float wanted = min_of(max_of(darkest_key / reading.key, 1.0f), max_gain);
    return std::pow(wanted, glm::smoothstep(0.6f, 0.9f, reading.coverage));
}

}  // namespace triptych
