#pragma once

#include <cstdint>

namespace triptych {

enum class Wrap : uint8_t { repeat, clamp, mirror };

/// How an image is read. Texture coordinates start at its top left corner, as in glTF.
struct TextureSampler {
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool nearest = false;
    bool srgb = false;  ///< Red, green and blue are decoded before filtering; alpha is linear.

    bool operator==(const TextureSampler&) const = default;
};

}  // namespace triptych
