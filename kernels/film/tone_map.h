#pragma once

#include "kernels/core/color.h"
#include "kernels/film/display.h"

// Each curve takes scene light to linear display light in [0, 1].

namespace triptych {

/// Khronos PBR Neutral: colours below the shoulder stay as they were authored.
TRIPTYCH_HOST_DEVICE inline Vec3 tone_map_neutral(Vec3 color) {
    constexpr float fresnel = 0.04f;
    constexpr float shoulder = 0.8f - fresnel;
    constexpr float desaturation = 0.15f;
    const float darkest = min_of(color.x, min_of(color.y, color.z));
    color -= darkest < 2.0f * fresnel ? darkest - square(darkest) / (4.0f * fresnel) : fresnel;
    const float peak = max_component(color);
    if (peak <= shoulder) return color;
    const float new_peak = 1.0f - square(1.0f - shoulder) / (peak + 1.0f - 2.0f * shoulder);
    const float kept = 1.0f / (desaturation * (peak - new_peak) + 1.0f);
    return glm::mix(Vec3(new_peak), color * (new_peak / peak), kept);
}

/// Sobotka's AgX, with Wrensch's polynomial for its sigmoid.
TRIPTYCH_HOST_DEVICE inline Vec3 tone_map_agx(Vec3 color) {
    constexpr float min_ev = -12.47393f;
    constexpr float max_ev = 4.026069f;
    const glm::mat3 inset(0.8424791f, 0.0423282f, 0.0423757f, 0.0784336f, 0.8784686f, 0.0784336f,
                          0.0792237f, 0.0791661f, 0.8791430f);
    const glm::mat3 outset(1.1968790f, -0.0528969f, -0.0529716f, -0.0980209f, 1.1519031f,
                           -0.0980435f, -0.0990297f, -0.0989612f, 1.1510737f);
    const Vec3 stops = glm::log2(max_of(inset * color, Vec3(1e-10f)));
    const Vec3 x = glm::clamp((stops - min_ev) / (max_ev - min_ev), 0.0f, 1.0f);
    const Vec3 curve =
        (((((15.5f * x - 40.14f) * x + 31.96f) * x - 6.868f) * x + 0.4298f) * x + 0.1191f) * x -
        0.00232f;
    return glm::pow(max_of(outset * curve, Vec3(0.0f)), Vec3(2.2f));
}

/// Hill's fit of the ACES film curve, brightened by 1 / 0.6 as glTF viewers do.
TRIPTYCH_HOST_DEVICE inline Vec3 tone_map_aces(Vec3 color) {
    const glm::mat3 to_film(0.59719f, 0.07600f, 0.02840f, 0.35458f, 0.90834f, 0.13383f, 0.04823f,
                            0.01566f, 0.83777f);
    const glm::mat3 to_display(1.60475f, -0.10208f, -0.00327f, -0.53108f, 1.10813f, -0.07276f,
                               -0.07367f, -0.00605f, 1.07602f);
    const Vec3 x = to_film * (color / 0.6f);
    return to_display *
           ((x * (x + 0.0245786f) - 0.000090537f) / (x * (0.983729f * x + 0.4329510f) + 0.238081f));
}

TRIPTYCH_HOST_DEVICE inline Vec3 tone_map(ToneMap curve, Vec3 color) {
    constexpr float brightest = 1e12f;  // The curves square their input.
    color = min_of(max_of(color, Vec3(0.0f)), Vec3(brightest));
    switch (curve) {
        case ToneMap::neutral: return tone_map_neutral(color);
        case ToneMap::agx: return tone_map_agx(color);
        case ToneMap::aces: return tone_map_aces(color);
        case ToneMap::linear: break;
    }
    return color;
}

}  // namespace triptych
