#pragma once

#include "kernels/core/math.h"
#include "kernels/film/aov.h"

namespace triptych {

/// Each pixel holds the mean of its samples, so a film can be shown in mid-pass. Alpha is the
/// share of samples that hit the scene, even where the background is drawn.
struct FilmView {
    Vec4* pixels = nullptr;
    uint32_t width = 0;
    uint32_t height = 0;
    Aov aov = Aov::color;
    bool transparent = false;

    TRIPTYCH_HOST_DEVICE Vec4& at(uint32_t x, uint32_t y) const {
        return pixels[size_t{y} * width + x];
    }

    /// Whether alpha is part of the picture, and not only bookkeeping.
    TRIPTYCH_HOST_DEVICE bool has_alpha() const { return transparent || aov != Aov::color; }
};

/// The mean of `count` earlier samples and one more. The first replaces whatever was there, so a
/// restart needs no clearing. A sample that is not finite counts as black.
TRIPTYCH_HOST_DEVICE inline Vec4 add_to_mean(Vec4 mean, uint32_t count, Vec4 sample) {
    if (!is_finite(Vec3(sample))) sample = Vec4(0.0f, 0.0f, 0.0f, sample.w);
    if (count == 0) return sample;
    return mean + (sample - mean) * (1.0f / static_cast<float>(count + 1));
}

}  // namespace triptych
