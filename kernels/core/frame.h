#pragma once

#include "kernels/core/math.h"

namespace triptych {

/// An orthonormal basis whose z axis is a surface normal.
struct Frame {
    Vec3 tangent;
    Vec3 bitangent;
    Vec3 normal;

    TRIPTYCH_HOST_DEVICE Vec3 to_local(Vec3 v) const {
        return {glm::dot(v, tangent), glm::dot(v, bitangent), glm::dot(v, normal)};
    }

    TRIPTYCH_HOST_DEVICE Vec3 to_world(Vec3 v) const {
        return tangent * v.x + bitangent * v.y + normal * v.z;
    }
};

/// Any frame around a unit normal, without a branch (Duff et al. 2017).
TRIPTYCH_HOST_DEVICE inline Frame frame_around(Vec3 n) {
    const float sign = std::copysign(1.0f, n.z);
    const float a = -1.0f / (sign + n.z);
    const float b = n.x * n.y * a;
    return {
        {1.0f + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}, n};
}

/// The frame around a unit normal whose tangent is nearest to `hint`.
TRIPTYCH_HOST_DEVICE inline Frame frame_around(Vec3 n, Vec3 hint) {
    const Vec3 across = hint - n * glm::dot(n, hint);
    if (!(glm::dot(across, across) > 1e-6f * glm::dot(hint, hint))) return frame_around(n);
    const Vec3 tangent = glm::normalize(across);
    return {tangent, glm::cross(n, tangent), n};
}

/// `v` mirrored about a unit normal; both point away from the surface.
TRIPTYCH_HOST_DEVICE inline Vec3 reflect_about(Vec3 v, Vec3 normal) {
    return 2.0f * glm::dot(v, normal) * normal - v;
}

}  // namespace triptych
