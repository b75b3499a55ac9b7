#pragma once

#include "kernels/film/meter.h"
#include "kernels/film/tone_map.h"

namespace triptych {

/// Turns film values into display pixels.
struct Developer {
    Aov aov = Aov::color;
    ToneMap curve = ToneMap::neutral;
    bool transparent = false;
    float gain = 1.0f;

    /// Sixteen-bit exports and eight-bit pixels both round this: sRGB with straight alpha.
    TRIPTYCH_HOST_DEVICE Vec4 encoded(Vec4 value) const {
        const float alpha = transparent ? value.w : 1.0f;
        if (value.w <= 0.0f && (transparent || aov != Aov::color)) return {Vec3(0.0f), alpha};
        return {shown(Vec3(value) / alpha), alpha};
    }

    TRIPTYCH_HOST_DEVICE Rgba8 operator()(Vec4 value) const {
        const Vec4 pixel = encoded(value);
        return {to_unorm8(pixel.x), to_unorm8(pixel.y), to_unorm8(pixel.z), to_unorm8(pixel.w)};
    }

private:
    TRIPTYCH_HOST_DEVICE static Vec3 to_srgb(Vec3 linear) {
        return {linear_to_srgb(linear.x), linear_to_srgb(linear.y), linear_to_srgb(linear.z)};
    }

    /// Black through purple, red and yellow to white as `t` goes from 0 to 1.
    TRIPTYCH_HOST_DEVICE static Vec3 heat(float t) {
        const float blue = max_of(0.55f - 2.2f * std::abs(t - 0.25f), 4.0f * t - 3.0f);
        return {saturate(1.7f * t), saturate(2.0f * t - 0.8f), saturate(blue)};
    }

    TRIPTYCH_HOST_DEVICE Vec3 shown(Vec3 value) const {
        switch (aov) {
            case Aov::color: return to_srgb(tone_map(curve, value * gain));
            case Aov::albedo: return to_srgb(value);
            case Aov::depth: return Vec3(1.0f / (1.0f + square(value.x * gain)));
            case Aov::normal: return 0.5f * value + 0.5f;
            case Aov::uv: return glm::fract(value);
            case Aov::overdraw: return heat(std::log2(1.0f + value.x) / 5.0f);
            case Aov::cost: return heat(std::log2(1.0f + value.x / 8.0f) / 5.0f);
            default: return value;
        }
    }
};

TRIPTYCH_HOST_DEVICE inline bool needs_meter(const FilmView& film, const Display& display) {
    return film.aov == Aov::depth || (film.aov == Aov::color && display.auto_exposure);
}

/// `reading` matters only if needs_meter().
TRIPTYCH_HOST_DEVICE inline Developer make_developer(const FilmView& film, const Display& display,
                                                     MeterReading reading) {
    float gain = std::exp2(display.exposure_ev);
    if (film.aov == Aov::depth) {
        gain = reading.key > 0.0f ? 1.0f / reading.key : 1.0f;
    } else if (display.auto_exposure) {
        gain *= automatic_gain(reading);
    }
    return {film.aov, display.tone_map, film.transparent, gain};
}

}  // namespace triptych
