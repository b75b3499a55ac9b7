#pragma once

#include <array>

#include "kernels/core/math.h"

/// The rasteriser's per-vertex and per-pixel code is written once, as templates over a number type
/// `F`. It is `float` in a CUDA thread and on the reference path, and a Highway vector on the CPU
/// path (render/raster/cpu/lanes-inl.h). These are the operations of the one-lane case.
namespace triptych::raster {

using triptych::max_of;
using triptych::min_of;

template <class T>
TRIPTYCH_HOST_DEVICE inline T select(bool mask, T if_set, T if_clear) {
    return mask ? if_set : if_clear;
}

TRIPTYCH_HOST_DEVICE inline bool any_of(bool mask) {
    return mask;
}

TRIPTYCH_HOST_DEVICE inline int32_t min_of(int32_t a, int32_t b) {
    return a < b ? a : b;
}

TRIPTYCH_HOST_DEVICE inline int32_t max_of(int32_t a, int32_t b) {
    return a > b ? a : b;
}

TRIPTYCH_HOST_DEVICE inline float fused(float a, float b, float c) {
    return std::fma(a, b, c);
}

/// Correctly rounded even under fast math, so that both processors snap a vertex alike.
TRIPTYCH_HOST_DEVICE inline float exact_reciprocal(float x) {
#ifdef __CUDA_ARCH__
    return __frcp_rn(x);
#else
    return 1.0f / x;
#endif
}

TRIPTYCH_HOST_DEVICE inline float abs_of(float x) {
    return std::abs(x);
}

TRIPTYCH_HOST_DEVICE inline float sqrt_of(float x) {
    return std::sqrt(x);
}

TRIPTYCH_HOST_DEVICE inline float inverse_sqrt(float x) {
#ifdef __CUDA_ARCH__
    return rsqrtf(x);
#else
    return 1.0f / std::sqrt(x);
#endif
}

TRIPTYCH_HOST_DEVICE inline float floor_of(float x) {
    return std::floor(x);
}

TRIPTYCH_HOST_DEVICE inline int32_t round_to_int(float x) {
#ifdef __CUDA_ARCH__
    return __float2int_rn(x);
#else
    return static_cast<int32_t>(std::lrint(x));
#endif
}

/// Rounds towards zero.
TRIPTYCH_HOST_DEVICE inline int32_t to_int(float x) {
    return static_cast<int32_t>(x);
}

TRIPTYCH_HOST_DEVICE inline float to_float(int32_t x) {
    return static_cast<float>(x);
}

TRIPTYCH_HOST_DEVICE inline float float_from_bits(int32_t bits) {
    return bits_as<float>(bits);
}

TRIPTYCH_HOST_DEVICE inline int32_t bits_of(float x) {
    return bits_as<int32_t>(x);
}

TRIPTYCH_HOST_DEVICE inline void store(float* to, float value) {
    *to = value;
}

/// Calls `visit(value, lanes)` once for each value that any lane holds. Where neighbouring pixels
/// mostly read the same data, that is far cheaper than a gather.
template <class Visit>
TRIPTYCH_HOST_DEVICE inline void for_each_distinct(int32_t value, Visit&& visit) {
    visit(value, true);
}

template <class Visit>
TRIPTYCH_HOST_DEVICE inline void for_each_lane(bool mask, Visit&& visit) {
    if (mask) visit(0);
}

TRIPTYCH_HOST_DEVICE inline int32_t first_lane(int32_t x) {
    return x;
}

TRIPTYCH_HOST_DEVICE inline bool all_alike(int32_t /*x*/) {
    return true;
}

TRIPTYCH_HOST_DEVICE inline float gather(const float* array, int32_t index) {
    return array[index];
}

TRIPTYCH_HOST_DEVICE inline int32_t gather(const uint32_t* array, int32_t index) {
    return static_cast<int32_t>(array[index]);
}

TRIPTYCH_HOST_DEVICE inline std::array<int32_t, 2> gather_pairs(const uint32_t* array,
                                                                int32_t index) {
    return {gather(array, index), gather(array + 1, index)};
}

/// The integers and the truth values that have as many lanes as `F`.
template <class F>
using IntOf = decltype(to_int(F()));
template <class F>
using MaskOf = decltype(F() < F());

/// What cannot be told from the types of the arguments.
template <class F>
struct Lanes {
    static F load(const float* from) { return F::load(from); }
    static IntOf<F> load(const uint32_t* from) { return IntOf<F>::load(from); }
    static IntOf<F> counting_from(int32_t first) { return IntOf<F>::counting_from(first); }
    static std::array<F, 2> gather_two(const float* array, const IntOf<F>& index) {
        const auto words = gather_pairs(reinterpret_cast<const uint32_t*>(array), index);
        return {float_from_bits(words[0]), float_from_bits(words[1])};
    }
};

template <>
struct Lanes<float> {
    TRIPTYCH_HOST_DEVICE static float load(const float* from) { return *from; }
    TRIPTYCH_HOST_DEVICE static int32_t load(const uint32_t* from) { return gather(from, 0); }
    TRIPTYCH_HOST_DEVICE static int32_t counting_from(int32_t first) { return first; }
    TRIPTYCH_HOST_DEVICE static std::array<float, 2> gather_two(const float* array, int32_t index) {
        return {array[index], array[index + 1]};
    }
};

template <class T, class Bound>
TRIPTYCH_HOST_DEVICE inline T clamp_to(const T& x, Bound lowest, Bound highest) {
    return min_of(max_of(x, T(lowest)), T(highest));
}

template <class F>
TRIPTYCH_HOST_DEVICE inline F clamp_to_unit(const F& x) {
    return clamp_to(x, 0.0f, 1.0f);
}

template <class T, class F>
TRIPTYCH_HOST_DEVICE inline T blend(const T& from, const T& to, const F& amount) {
    return from + (to - from) * amount;
}

/// A vector or a colour in each lane.
template <class F>
struct Triple {
    F x, y, z;

    Triple() = default;
    TRIPTYCH_HOST_DEVICE Triple(const F& a, const F& b, const F& c) : x(a), y(b), z(c) {}
    TRIPTYCH_HOST_DEVICE explicit Triple(const F& all) : x(all), y(all), z(all) {}
    TRIPTYCH_HOST_DEVICE Triple(const Vec3& v) : x(v.x), y(v.y), z(v.z) {}

    TRIPTYCH_HOST_DEVICE friend Triple operator+(const Triple& a, const Triple& b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
    TRIPTYCH_HOST_DEVICE friend Triple operator-(const Triple& a, const Triple& b) {
        return {a.x - b.x, a.y - b.y, a.z - b.z};
    }
    TRIPTYCH_HOST_DEVICE friend Triple operator*(const Triple& a, const Triple& b) {
        return {a.x * b.x, a.y * b.y, a.z * b.z};
    }
    TRIPTYCH_HOST_DEVICE friend Triple operator*(const Triple& a, const F& s) {
        return {a.x * s, a.y * s, a.z * s};
    }
    TRIPTYCH_HOST_DEVICE Triple operator-() const { return {-x, -y, -z}; }
    TRIPTYCH_HOST_DEVICE void operator+=(const Triple& other) { *this = *this + other; }

    TRIPTYCH_HOST_DEVICE friend F dot(const Triple& a, const Triple& b) {
        return a.x * b.x + a.y * b.y + a.z * b.z;
    }
    TRIPTYCH_HOST_DEVICE friend Triple cross(const Triple& a, const Triple& b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
};

/// Zero where `v` has no direction.
template <class F>
TRIPTYCH_HOST_DEVICE inline Triple<F> unit(const Triple<F>& v) {
    return v * inverse_sqrt(max_of(dot(v, v), F(1e-36f)));
}

template <class F>
TRIPTYCH_HOST_DEVICE inline Triple<F> choose(const MaskOf<F>& mask, const Triple<F>& if_set,
                                             const Triple<F>& if_clear) {
    return {select(mask, if_set.x, if_clear.x), select(mask, if_set.y, if_clear.y),
            select(mask, if_set.z, if_clear.z)};
}

TRIPTYCH_HOST_DEVICE inline Vec3 to_vec3(const Triple<float>& v) {
    return {v.x, v.y, v.z};
}

}  // namespace triptych::raster
