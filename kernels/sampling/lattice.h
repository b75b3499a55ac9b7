#pragma once

#include "kernels/core/math.h"

namespace triptych {

/// A Fibonacci lattice: the most even set of points in the unit square.
struct FibonacciLattice {
    int count;   ///< A Fibonacci number.
    int stride;  ///< The one before it.

    Vec2 point(int i) const {
        return (Vec2(i, i * stride % count) + 0.5f) / static_cast<float>(count);
    }
};

}  // namespace triptych
