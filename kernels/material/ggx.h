#pragma once

#include "kernels/sampling/warp.h"

namespace triptych {

/// The anisotropic GGX microfacet distribution with height-correlated masking (Heitz 2014).
/// Directions are in the surface's frame and point away from it.
struct Ggx {
    Vec2 alpha;

    /// Narrower lobes are treated as perfect mirrors; no pixel could tell them apart.
    static constexpr float min_alpha = 1e-3f;

    TRIPTYCH_HOST_DEVICE bool is_mirror() const { return alpha.x <= min_alpha; }

    TRIPTYCH_HOST_DEVICE float distribution(Vec3 h) const {
        const float stretched = square(h.x / alpha.x) + square(h.y / alpha.y) + square(h.z);
        return 1.0f / (pi * alpha.x * alpha.y * square(stretched));
    }

    /// |v.z| (1 + 2 Lambda(v)), a form of Smith's function that stays finite at the horizon.
    TRIPTYCH_HOST_DEVICE float stretched_length(Vec3 v) const {
        return std::sqrt(square(alpha.x * v.x) + square(alpha.y * v.y) + square(v.z));
    }

    /// G2 / (4 |cos o| |cos i|).
    TRIPTYCH_HOST_DEVICE float visibility(Vec3 o, Vec3 i) const {
        return 0.5f / (std::abs(i.z) * stretched_length(o) + std::abs(o.z) * stretched_length(i));
    }

    /// G1 / (4 cos o). Times distribution(), it is the density of a sampled reflection.
    TRIPTYCH_HOST_DEVICE float masking(Vec3 o) const { return 0.5f / (o.z + stretched_length(o)); }

    /// A facet normal in proportion to its area as seen from `o` (Dupuy and Benyoub 2023).
    TRIPTYCH_HOST_DEVICE Vec3 square_to_visible_normal(Vec3 o, Vec2 u) const {
        const Vec3 view = glm::normalize(Vec3(alpha.x * o.x, alpha.y * o.y, o.z));
        const float z = (1.0f - u.x) * (1.0f + view.z) - view.z;
        const Vec3 h = view + Vec3(safe_sqrt(1.0f - z * z) * unit_circle(u.y), z);
        return glm::normalize(Vec3(alpha.x * h.x, alpha.y * h.y, max_of(h.z, 1e-7f)));
    }

    TRIPTYCH_HOST_DEVICE float square_to_visible_normal_pdf(Vec3 o, Vec3 h) const {
        return 4.0f * masking(o) * distribution(h) * max_of(glm::dot(o, h), 0.0f);
    }
};

/// glTF's mapping from perceptual roughness. Anisotropy roughens along the tangent.
TRIPTYCH_HOST_DEVICE inline Ggx make_ggx(float roughness, float anisotropy = 0.0f) {
    const float alpha = max_of(square(roughness), Ggx::min_alpha);
    return {{alpha + (1.0f - alpha) * square(anisotropy), alpha}};
}

}  // namespace triptych
