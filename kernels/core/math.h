#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numbers>

#ifdef __CUDACC__
#include <cuda.h>  // glm reads CUDA_VERSION.
#endif
#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/glm.hpp>

#include "kernels/core/host_device.h"

namespace triptych {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;
using DVec3 = glm::dvec3;
using Rgba8 = glm::u8vec4;
using Rgba16 = glm::u16vec4;

/// Three axis columns and a translation column.
using Affine = glm::mat4x3;

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float inv_pi = std::numbers::inv_pi_v<float>;
inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr float largest_below_one = 0x1.fffffep-1f;

template <class T>
TRIPTYCH_HOST_DEVICE constexpr T square(T x) {
    return x * x;
}

/// One instruction on either processor, where std::fmin is a library call on the CPU. The result
/// for a NaN operand is unspecified.
TRIPTYCH_HOST_DEVICE inline float min_of(float a, float b) {
#ifdef __CUDA_ARCH__
    return fminf(a, b);
#else
    return a < b ? a : b;
#endif
}

TRIPTYCH_HOST_DEVICE inline float max_of(float a, float b) {
#ifdef __CUDA_ARCH__
    return fmaxf(a, b);
#else
    return a > b ? a : b;
#endif
}

TRIPTYCH_HOST_DEVICE inline Vec3 min_of(Vec3 a, Vec3 b) {
    return {min_of(a.x, b.x), min_of(a.y, b.y), min_of(a.z, b.z)};
}

TRIPTYCH_HOST_DEVICE inline Vec3 max_of(Vec3 a, Vec3 b) {
    return {max_of(a.x, b.x), max_of(a.y, b.y), max_of(a.z, b.z)};
}

TRIPTYCH_HOST_DEVICE inline float saturate(float x) {
    return min_of(max_of(x, 0.0f), 1.0f);
}

TRIPTYCH_HOST_DEVICE inline float safe_sqrt(float x) {
    return std::sqrt(max_of(x, 0.0f));
}

TRIPTYCH_HOST_DEVICE inline float max_component(Vec3 v) {
    return max_of(v.x, max_of(v.y, v.z));
}

TRIPTYCH_HOST_DEVICE inline float average(Vec3 v) {
    return (v.x + v.y + v.z) * (1.0f / 3.0f);
}

TRIPTYCH_HOST_DEVICE inline bool is_finite(Vec3 v) {
    return std::abs(v.x) + std::abs(v.y) + std::abs(v.z) < infinity;
}

/// `v` at unit length, or `fallback` where it has no direction. Scaling by the largest component
/// first keeps the squared length of a tiny or huge vector within range.
TRIPTYCH_HOST_DEVICE inline Vec3 normalize_or(Vec3 v, Vec3 fallback) {
    const float largest = max_component(glm::abs(v));
    if (!(largest > 1e-37f && largest < 1e37f)) return fallback;
    return glm::normalize(v * (1.0f / largest));
}

template <class To, class From>
TRIPTYCH_HOST_DEVICE To bits_as(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    std::memcpy(static_cast<void*>(&to), &from, sizeof(To));
    return to;
}

template <class T>
TRIPTYCH_HOST_DEVICE constexpr T divide_rounding_up(T count, T step) {
    return (count + step - 1) / step;
}

TRIPTYCH_HOST_DEVICE inline uint32_t count_set_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    return std::popcount(bits);
#endif
}

/// The first index in [first, last) from which `holds` is true, by bisection, or else `last`.
template <class Predicate>
TRIPTYCH_HOST_DEVICE uint32_t first_where(uint32_t first, uint32_t last, Predicate holds) {
    while (first < last) {
        const uint32_t middle = first + (last - first) / 2;
        if (holds(middle)) {
            last = middle;
        } else {
            first = middle + 1;
        }
    }
    return first;
}

/// Written with explicit fused operations so that a vertex lands on the same bits wherever it is
/// transformed; neighbouring triangles would otherwise part by a rounding error.
TRIPTYCH_HOST_DEVICE inline Vec3 transform_point(const Affine& m, Vec3 p) {
    const auto row = [&](int i) {
        return std::fma(m[0][i], p.x, std::fma(m[1][i], p.y, std::fma(m[2][i], p.z, m[3][i])));
    };
    return {row(0), row(1), row(2)};
}

TRIPTYCH_HOST_DEVICE inline Vec3 transform_vector(const Affine& m, Vec3 v) {
    return m[0] * v.x + m[1] * v.y + m[2] * v.z;
}

}  // namespace triptych
