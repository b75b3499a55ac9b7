#pragma once

#include "kernels/core/math.h"

namespace triptych {

/// A bijection in which every input bit affects every output bit (Wellons's lowbias32 constants).
TRIPTYCH_HOST_DEVICE inline uint32_t hash(uint32_t x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

TRIPTYCH_HOST_DEVICE inline uint32_t hash(uint32_t a, uint32_t b) {
    return hash(hash(a) + b * 0x9e3779b9u);
}

/// The top 24 bits as a number in [0, 1).
TRIPTYCH_HOST_DEVICE inline float to_unit_float(uint32_t bits) {
    return static_cast<float>(bits >> 8) * 0x1p-24f;
}

}  // namespace triptych
