#pragma once

#include "kernels/core/color.h"
#include "kernels/raster/texel.h"

namespace triptych::raster {

/// One frame, before anti-aliasing and the film.
struct FrameImage {
    Vec4* colors = nullptr;
    /// The square root of each pixel's luminance, as a float whose low byte is a hash of its
    /// primitive's id. Null unless this frame's edges are to be smoothed.
    uint32_t* marks = nullptr;
    int32_t width = 0;
    int32_t height = 0;

    /// Colours are stored in one instruction, which the alignment of Vec4 alone would not allow.
    TRIPTYCH_HOST_DEVICE static Vec4& aligned(Vec4& color) {
        return *static_cast<Vec4*>(__builtin_assume_aligned(&color, sizeof(Vec4)));
    }

    TRIPTYCH_HOST_DEVICE void write(int32_t index, Vec4 color, int32_t mark) const {
        aligned(colors[index]) = color;
        if (marks) marks[index] = static_cast<uint32_t>(mark);
    }
};

template <class F>
TRIPTYCH_HOST_DEVICE inline IntOf<F> edge_mark(const Triple<F>& color, const IntOf<F>& id) {
    const F brightness = dot(color, Triple<F>(Vec3(0.3f, 0.55f, 0.15f)));
    const IntOf<F> folded = (id & 0xff) + ((id >> 8) & 0xff) * 37 + ((id >> 16) & 0xffff) * 101;
    return (bits_of(sqrt_of(clamp_to(brightness, 0.0f, 1e30f))) & -256) | (folded & 0xff);
}

}  // namespace triptych::raster
