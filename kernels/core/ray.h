#pragma once

#include "kernels/core/math.h"

namespace triptych {

/// The points origin + t * direction for t_min < t < t_max.
struct alignas(16) Ray {
    Vec3 origin{0.0f};
    float t_min = 0.0f;
    Vec3 direction{0.0f};
    float t_max = infinity;
};

inline constexpr uint32_t no_triangle = 0xffffffffu;

struct alignas(16) Hit {
    float t = infinity;
    Vec2 barycentrics{0.0f};          ///< Weights of the second and third corners.
    uint32_t triangle = no_triangle;  ///< Counted through all instances: see InstanceView.

    TRIPTYCH_HOST_DEVICE bool found() const { return triangle != no_triangle; }
};

}  // namespace triptych
