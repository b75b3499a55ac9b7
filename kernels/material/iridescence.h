#pragma once

#include "kernels/material/fresnel.h"

// Thin-film interference, integrated over the spectrum in Fourier space (Belcour and Barla 2017),
// as KHR_materials_iridescence specifies it.

namespace triptych {

/// The eye's response, in Rec. 709, to a fringe with the given path difference and phase. The
/// colour-matching functions are the paper's fit of Gaussians over wave number.
TRIPTYCH_HOST_DEVICE inline Vec3 fringe_response(float path_difference_nm, Vec3 phase) {
    const float x = 2.0f * pi * path_difference_nm * 1e-3f;  // Radians times micrometres.
    const auto lobe = [x](float weight, float centre, float variance, float shift) {
        return weight * std::cos(centre * x + shift) * std::exp(-variance * x * x);
    };
    const Vec3 xyz(
        lobe(0.84659f, 1.6810f, 4.3278e-3f, phase.x) + lobe(0.15387f, 2.2399f, 4.5282e-3f, phase.x),
        lobe(1.00022f, 1.7953f, 9.3046e-3f, phase.y), lobe(1.00112f, 2.2084f, 6.6121e-3f, phase.z));
    return {glm::dot(xyz, Vec3(3.2404542f, -1.5371385f, -0.4985314f)),
            glm::dot(xyz, Vec3(-0.9692660f, 1.8760108f, 0.0415560f)),
            glm::dot(xyz, Vec3(0.0556434f, -0.2040259f, 1.0572252f))};
}

/// Reflectance of a film in air over a base whose reflectance at normal incidence is `base_f0`.
TRIPTYCH_HOST_DEVICE inline Vec3 thin_film_reflectance(float cosine, float film_ior,
                                                       float thickness_nm, Vec3 base_f0) {
    const float cosine_in_film = refracted_cosine(cosine, film_ior);
    const float top = fresnel_schlick(normal_reflectance(film_ior), 1.0f, cosine);

    Vec3 bottom, phase;
    for (int c = 0; c < 3; ++c) {
        const float amplitude = std::sqrt(min_of(base_f0[c], 0.9999f));
        const float base_ior = (1.0f + amplitude) / (1.0f - amplitude);
        bottom[c] = fresnel_schlick(normal_reflectance(base_ior / film_ior), 1.0f, cosine_in_film);
        phase[c] = base_ior < film_ior ? 2.0f * pi : pi;
    }

    const Vec3 round_trip = glm::clamp(top * bottom, 1e-5f, 0.9999f);
    const Vec3 returned = square(1.0f - top) * bottom / (1.0f - round_trip);
    const float path_difference = 2.0f * film_ior * thickness_nm * cosine_in_film;
    Vec3 reflectance = top + returned;
    Vec3 contrast = returned - (1.0f - top);
    for (int order = 1; order <= 2; ++order) {
        const auto m = static_cast<float>(order);
        contrast *= glm::sqrt(round_trip);
        reflectance += 2.0f * contrast * fringe_response(m * path_difference, m * phase);
    }
    return glm::clamp(reflectance, 0.0f, 1.0f);
}

/// The f0 for which Schlick's formula gives the film's reflectance at this viewing angle, so that
/// an iridescent surface can use the plain one's lobes and albedo tables.
TRIPTYCH_HOST_DEVICE inline Vec3 thin_film_f0(float cosine, float film_ior, float thickness_nm,
                                              Vec3 base_f0) {
    if (thickness_nm <= 0.0f) return base_f0;
    const float weight = min_of(schlick_weight(cosine), 0.999f);
    const Vec3 reflectance = thin_film_reflectance(cosine, film_ior, thickness_nm, base_f0);
    return glm::clamp((reflectance - weight) / (1.0f - weight), 0.0f, 1.0f);
}

}  // namespace triptych
