#pragma once

#include <vector>

#include "render/image/image.h"

namespace triptych {

/// Levels 1 and below, down to one texel, averaged in linear light.
std::vector<ByteImage> make_mipmaps(const ByteImage& image, bool srgb);

}  // namespace triptych
