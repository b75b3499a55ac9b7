#pragma once

#include "kernels/raster/visibility/culling.h"

namespace triptych::raster {

/// The farthest depth in each square of 4, 8, 16, 32 and 64 pixels of a picture.
struct DepthPyramid {
    static constexpr int32_t finest_bits = 2;
    static constexpr int32_t coarsest_bits = 6;

    float* texels = nullptr;  ///< Null if there is none, and nothing is hidden.
    View view;                ///< Of that picture.

    TRIPTYCH_HOST_DEVICE int32_t columns() const { return ((view.width - 1) >> coarsest_bits) + 1; }
    TRIPTYCH_HOST_DEVICE int32_t rows() const { return ((view.height - 1) >> coarsest_bits) + 1; }

    /// Levels lie coarsest first, each four times the size of the one before.
    TRIPTYCH_HOST_DEVICE int32_t level_start(int32_t bits) const {
        return columns() * rows() * (((1 << 2 * (coarsest_bits - bits)) - 1) / 3);
    }

    TRIPTYCH_HOST_DEVICE int32_t size() const { return level_start(finest_bits - 1); }

    TRIPTYCH_HOST_DEVICE float& at(int32_t bits, int32_t x, int32_t y) const {
        return texels[level_start(bits) + y * (columns() << (coarsest_bits - bits)) + x];
    }

    /// Only if every sample in the bounds already has something strictly nearer.
    TRIPTYCH_HOST_DEVICE bool hides(const ScreenBounds<float>& bounds) const {
        constexpr int32_t most_across = 4;
        const Rect& rect = bounds.rect;
        if (!texels || rect.empty()) return false;
        const auto across = [&](int32_t bits) {
            return 1 + max_of((rect.x1 >> bits) - (rect.x0 >> bits),
                              (rect.y1 >> bits) - (rect.y0 >> bits));
        };
        int32_t bits = finest_bits;
        while (bits < coarsest_bits && across(bits) > most_across) ++bits;
        if (across(bits) > most_across) return false;

        float farthest = infinity;
        for (int32_t y = rect.y0 >> bits; y <= rect.y1 >> bits; ++y) {
            const float* row = &at(bits, 0, y);
            for (int32_t i = 0; i < most_across; ++i)
                farthest = min_of(farthest, row[min_of((rect.x0 >> bits) + i, rect.x1 >> bits)]);
        }
        return farthest > bounds.nearest;
    }
};

}  // namespace triptych::raster
