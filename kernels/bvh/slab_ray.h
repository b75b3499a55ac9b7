#pragma once

#include "kernels/core/math.h"

namespace triptych::bvh {

/// A ray, prepared for boxes.
struct SlabRay {
    Vec3 origin;
    Vec3 inverse;

    SlabRay() = default;

    TRIPTYCH_HOST_DEVICE SlabRay(Vec3 from, Vec3 direction) : origin(from) {
        for (int axis = 0; axis < 3; ++axis) {
            // A true infinity would meet a zero and give NaN.
            inverse[axis] =
                1.0f / std::copysign(max_of(std::abs(direction[axis]), 1e-18f), direction[axis]);
        }
    }
};

/// How much to widen a node's boxes, given its offset from the ray's origin. It bounds the
/// rounding in the box test and in the triangle test, which both grow with distance, so a ray never
/// misses a box in which the triangle test would stop it.
TRIPTYCH_HOST_DEVICE inline float slab_error(Vec3 offset) {
    return (std::abs(offset.x) + std::abs(offset.y) + std::abs(offset.z)) * 0x1p-20f;
}

}  // namespace triptych::bvh
