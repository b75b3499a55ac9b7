#pragma once

#include "kernels/core/math.h"

namespace triptych {

/// Of linear Rec. 709 light.
TRIPTYCH_HOST_DEVICE inline float luminance(Vec3 rgb) {
    return 0.2126f * rgb.x + 0.7152f * rgb.y + 0.0722f * rgb.z;
}

TRIPTYCH_HOST_DEVICE inline float srgb_to_linear(float encoded) {
    return encoded <= 0.04045f ? encoded / 12.92f : std::pow((encoded + 0.055f) / 1.055f, 2.4f);
}

TRIPTYCH_HOST_DEVICE inline float linear_to_srgb(float linear) {
    return linear <= 0.0031308f ? linear * 12.92f : 1.055f * std::pow(linear, 1 / 2.4f) - 0.055f;
}

TRIPTYCH_HOST_DEVICE inline uint8_t to_unorm8(float x) {
    return static_cast<uint8_t>(std::lrint(saturate(x) * 255.0f));
}

}  // namespace triptych
