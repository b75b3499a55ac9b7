#pragma once

#include "kernels/core/color.h"
#include "kernels/raster/lanes.h"

namespace triptych::raster {

/// One frame's colours. Those of a picture's first frame are the film itself.
struct FrameImage {
    Vec4* colors = nullptr;
    /// The square root of each pixel's luminance, as a float whose low byte is its tag (see
    /// Shaded). Null unless this frame's edges are to be smoothed. A vector may be read past
    /// either end.
    uint32_t* marks = nullptr;
    int32_t width = 0;
    int32_t height = 0;

    /// A pixel's index. Edges mostly go on in the next rows, where a CPU would otherwise wait for
    /// each colour, here and in `other`.
    TRIPTYCH_HOST_DEVICE int32_t index_and_prefetch([[maybe_unused]] const Vec4* other, int32_t x,
                                                    int32_t y) const {
#ifndef __CUDA_ARCH__
        for (int32_t row = y + 1; row < min_of(y + 3, height); ++row) {
            __builtin_prefetch(colors + row * width + x);
            __builtin_prefetch(other + row * width + x);
        }
#endif
        return y * width + x;
    }

    /// Colours are stored in one instruction, which the alignment of Vec4 alone would not allow.
    TRIPTYCH_HOST_DEVICE static Vec4& aligned(Vec4& color) {
        return *static_cast<Vec4*>(__builtin_assume_aligned(&color, sizeof(Vec4)));
    }
};

/// A sample that is not finite counts as black.
template <class F>
TRIPTYCH_HOST_DEVICE inline Triple<F> finite_or_black(const Triple<F>& color) {
    return choose<F>(abs_of(color.x) + abs_of(color.y) + abs_of(color.z) < infinity, color,
                     Vec3(0.0f));
}

/// A pixel's colour, and a tag that mostly stays the same over a smooth stretch of one object, so
/// that where it changes there may be an edge.
template <class F>
struct Shaded {
    Triple<F> rgb;
    F alpha;
    IntOf<F> tag;
};

/// Changes with the instance, at every 4% or so in distance, and every 30 degrees or so of turn.
template <class F>
TRIPTYCH_HOST_DEVICE inline IntOf<F> surface_tag(uint32_t instance, const F& z,
                                                 const Triple<F>& normal) {
    const auto step = [](const F& x) { return floor_of(x * 1.8f + 0.5f); };
    return (bits_of(z) >> 19) + static_cast<int32_t>(instance % 251 * 83) +
           to_int(step(normal.x) * 7.0f + step(normal.y) * 37.0f + step(normal.z) * 59.0f);
}

template <class F>
TRIPTYCH_HOST_DEVICE inline IntOf<F> edge_mark(const Shaded<F>& pixel) {
    // With alpha in it, even a black surface stands out from a transparent background.
    const F brightness = dot(pixel.rgb, Triple<F>(Vec3(0.3f, 0.55f, 0.15f))) + pixel.alpha * 1e-20f;
    const IntOf<F> tag =
        select(pixel.alpha > 0.0f, max_of(pixel.tag & 0xff, IntOf<F>(1)), IntOf<F>(0));
    return (bits_of(sqrt_of(clamp_to(brightness, 0.0f, 1e30f))) & -256) | tag;
}

TRIPTYCH_HOST_DEVICE inline void write_pixel(const FrameImage& frame, int32_t x, int32_t y,
                                             Shaded<float> pixel) {
    pixel.rgb = finite_or_black(pixel.rgb);
    FrameImage::aligned(frame.colors[y * frame.width + x]) = Vec4(to_vec3(pixel.rgb), pixel.alpha);
    if (frame.marks) frame.marks[y * frame.width + x] = static_cast<uint32_t>(edge_mark(pixel));
}

}  // namespace triptych::raster
