#pragma once

#include "kernels/raster/lanes.h"
#include "kernels/scene/material.h"
#include "kernels/texture/texture.h"

namespace triptych::raster {

template <class F>
struct Uv {
    F u, v;

    TRIPTYCH_HOST_DEVICE friend Uv operator+(const Uv& a, const Uv& b) {
        return {a.u + b.u, a.v + b.v};
    }
    TRIPTYCH_HOST_DEVICE friend Uv operator-(const Uv& a, const Uv& b) {
        return {a.u - b.u, a.v - b.v};
    }
    TRIPTYCH_HOST_DEVICE friend Uv operator*(const Uv& a, const F& s) { return {a.u * s, a.v * s}; }
};

/// `w` is 1 for a position and 0 for a difference.
template <class F>
TRIPTYCH_HOST_DEVICE inline Uv<F> transformed(const TextureBinding& map, const Uv<F>& at, float w) {
    const glm::mat3x2& m = map.uv_transform;
    return {at.u * m[0].x + at.v * m[1].x + m[2].x * w, at.u * m[0].y + at.v * m[1].y + m[2].y * w};
}

// One lane of sample_texture(). The vector forms are in render/raster/cpu/texture-inl.h.

TRIPTYCH_HOST_DEVICE inline float sample_alpha(const TextureView& texture, const Uv<float>& at) {
    return sample_texture(texture, {at.u, at.v}).w;
}

TRIPTYCH_HOST_DEVICE inline Triple<float> sample_color(const TextureView& texture,
                                                       const Uv<float>& at, const Uv<float>& dx,
                                                       const Uv<float>& dy) {
    return Vec3(sample_texture(texture, {at.u, at.v}, {dx.u, dx.v}, {dy.u, dy.v}));
}

}  // namespace triptych::raster
