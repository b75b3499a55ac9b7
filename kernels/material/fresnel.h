#pragma once

#include "kernels/core/math.h"

namespace triptych {

TRIPTYCH_HOST_DEVICE inline float schlick_weight(float cosine) {
    const float x = saturate(1.0f - cosine);
    return square(square(x)) * x;
}

/// glTF's Fresnel term, from the reflectances at normal and at grazing incidence.
template <class T>
TRIPTYCH_HOST_DEVICE T fresnel_schlick(T f0, float f90, float cosine) {
    return f0 + (f90 - f0) * schlick_weight(cosine);
}

/// Reflectance at normal incidence. `eta` is the far index of refraction over the near one.
TRIPTYCH_HOST_DEVICE inline float normal_reflectance(float eta) {
    return square((eta - 1.0f) / (eta + 1.0f));
}

/// Snell's law; zero under total internal reflection.
TRIPTYCH_HOST_DEVICE inline float refracted_cosine(float cosine, float eta) {
    return safe_sqrt(1.0f - (1.0f - cosine * cosine) / (eta * eta));
}

/// The exact reflectance of unpolarised light.
TRIPTYCH_HOST_DEVICE inline float fresnel_dielectric(float cosine, float eta) {
    const float refracted = refracted_cosine(cosine, eta);
    if (refracted == 0.0f) return 1.0f;
    const float parallel = (eta * cosine - refracted) / (eta * cosine + refracted);
    const float perpendicular = (cosine - eta * refracted) / (cosine + eta * refracted);
    return 0.5f * (square(parallel) + square(perpendicular));
}

/// `v` continued through a surface whose unit normal is on its side.
TRIPTYCH_HOST_DEVICE inline Vec3 refract_through(Vec3 v, Vec3 normal, float eta) {
    const float cosine = glm::dot(v, normal);
    return (cosine / eta - refracted_cosine(cosine, eta)) * normal - v / eta;
}

}  // namespace triptych
