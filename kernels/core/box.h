#pragma once

#include "kernels/core/math.h"

namespace triptych {

/// An axis-aligned box, empty until it is grown.
struct Box {
    Vec3 lower{infinity};
    Vec3 upper{-infinity};

    TRIPTYCH_HOST_DEVICE void grow(Vec3 point) {
        lower = min_of(lower, point);
        upper = max_of(upper, point);
    }

    TRIPTYCH_HOST_DEVICE void grow(const Box& other) {
        lower = min_of(lower, other.lower);
        upper = max_of(upper, other.upper);
    }

    TRIPTYCH_HOST_DEVICE bool empty() const {
        return lower.x > upper.x || lower.y > upper.y || lower.z > upper.z;
    }

    TRIPTYCH_HOST_DEVICE Vec3 extent() const { return upper - lower; }
    TRIPTYCH_HOST_DEVICE Vec3 centre() const { return 0.5f * (lower + upper); }
    TRIPTYCH_HOST_DEVICE float diagonal() const { return empty() ? 0.0f : glm::length(extent()); }

    TRIPTYCH_HOST_DEVICE float half_area() const {
        const Vec3 e = extent();
        return e.x * e.y + e.y * e.z + e.z * e.x;
    }
};

TRIPTYCH_HOST_DEVICE inline Box merged(Box a, const Box& b) {
    a.grow(b);
    return a;
}

}  // namespace triptych
