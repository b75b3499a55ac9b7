#pragma once

#include <vector>

#include "kernels/core/math.h"

namespace triptych {

/// Rows from top to bottom, without padding.
template <class Pixel>
struct Image {
    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<Pixel> pixels;

    Image() = default;
    Image(uint32_t columns, uint32_t rows, Pixel fill = Pixel(0))
        : width(columns), height(rows), pixels(size_t{columns} * rows, fill) {}

    Pixel& at(uint32_t x, uint32_t y) { return pixels[size_t{y} * width + x]; }
    const Pixel& at(uint32_t x, uint32_t y) const { return pixels[size_t{y} * width + x]; }
};

/// Encoded values, with straight alpha: a texture, or a picture ready for display.
using ByteImage = Image<Rgba8>;

/// Linear values, with premultiplied alpha.
using FloatImage = Image<Vec4>;

}  // namespace triptych
