#pragma once

#include "kernels/core/sharing.h"
#include "kernels/trace/packed_triangle.h"

namespace triptych {

struct TriangleCrossing {
    float t;  ///< NaN if the ray passes outside the triangle.
    Vec2 barycentrics;
    uint32_t id;
    bool counter_clockwise;  ///< As the ray sees it.
};

/// A ray, prepared for the watertight triangle test (Woop et al. 2013): space is sheared so that
/// the ray runs along an axis, and the test is then two-dimensional. A vertex lands on the same
/// point for every triangle that shares it, so there is no gap at an edge or at a vertex.
class ShearedRay {
public:
    ShearedRay() = default;

    TRIPTYCH_HOST_DEVICE ShearedRay(Vec3 origin, Vec3 direction) {
        const Vec3 size = glm::abs(direction);
        along_ = size.x >= max_of(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
        origin_ = rotated(origin);
        const Vec3 d = rotated(direction);
        shear_ = Vec3(d.x, d.y, 1.0f) * (1.0f / d.z);
    }

    TRIPTYCH_HOST_DEVICE TriangleCrossing cross(const PackedTriangle& triangle) const {
        const PackedTriangle::Row x = load_constant(triangle.axes[along_ == 2 ? 0 : along_ + 1]);
        const PackedTriangle::Row y = load_constant(triangle.axes[along_ == 0 ? 2 : along_ - 1]);
        const PackedTriangle::Row z = load_constant(triangle.axes[along_]);
        const Vec3 depths = z.corners - origin_.z;
        const Vec3 xs = sheared(x.corners - origin_.x, shear_.x, depths);
        const Vec3 ys = sheared(y.corners - origin_.y, shear_.y, depths);
        const Vec3 edges(determinant(xs.z, ys.y, ys.z, xs.y), determinant(xs.x, ys.z, ys.x, xs.z),
                         determinant(xs.y, ys.x, ys.y, xs.x));
        // Zero counts as inside for both neighbours, so an edge or a vertex belongs to all.
        if (min_of(edges.x, min_of(edges.y, edges.z)) < 0.0f && max_component(edges) > 0.0f)
            return {NAN};
        const float scale = 1.0f / (edges.x + edges.y + edges.z);
        const Vec3 weights = edges * scale;
        return {glm::dot(weights, depths) * shear_.z,
                {weights.y, weights.z},
                z.id,
                scale * shear_.z > 0.0f};
    }

private:
    TRIPTYCH_HOST_DEVICE Vec3 rotated(Vec3 v) const {
        return along_ == 0 ? Vec3(v.y, v.z, v.x) : (along_ == 1 ? Vec3(v.z, v.x, v.y) : v);
    }

    /// Explicitly fused, so that every vertex is rounded alike.
    TRIPTYCH_HOST_DEVICE static Vec3 sheared(Vec3 offsets, float shear, Vec3 depths) {
        return {std::fma(-shear, depths.x, offsets.x), std::fma(-shear, depths.y, offsets.y),
                std::fma(-shear, depths.z, offsets.z)};
    }

    /// ab - cd, with the exact sign, so the two triangles at an edge never disagree about a ray.
    /// Rounding the products would also put the hit at the wrong distance along a sliver.
    TRIPTYCH_HOST_DEVICE static float determinant(float a, float b, float c, float d) {
#ifdef __CUDA_ARCH__
        const float cd = __fmul_rn(c, d);
        return fmaf(a, b, -cd) + fmaf(-c, d, cd);  // Kahan: the second term is cd's rounding error.
#else
        return static_cast<float>(double{a} * b - double{c} * d);  // The products are exact.
#endif
    }

    uint32_t along_;  ///< The axis on which the direction is largest.
    Vec3 origin_;
    Vec3 shear_;
};

}  // namespace triptych
