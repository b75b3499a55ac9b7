#pragma once

#include "kernels/sampling/hash.h"

namespace triptych {

TRIPTYCH_HOST_DEVICE inline uint32_t reverse_bits(uint32_t x) {
#ifdef __CUDA_ARCH__
    return __brev(x);
#else
    x = (x << 24) | ((x & 0xff00u) << 8) | ((x >> 8) & 0xff00u) | (x >> 24);
    x = ((x & 0x0f0f0f0fu) << 4) | ((x >> 4) & 0x0f0f0f0fu);
    x = ((x & 0x33333333u) << 2) | ((x >> 2) & 0x33333333u);
    return ((x & 0x55555555u) << 1) | ((x >> 1) & 0x55555555u);
#endif
}

/// The random numbers of one sample of one pixel: Owen-scrambled Sobol points, shuffled apart for
/// each dimension (Burley 2020). It has no state, so any stage can draw any dimension.
class SobolSampler {
public:
    TRIPTYCH_HOST_DEVICE SobolSampler(uint32_t seed, uint32_t pixel, uint32_t sample)
        : pixel_seed_(hash(seed + 1, pixel)), reversed_sample_(reverse_bits(sample)) {}

    TRIPTYCH_HOST_DEVICE float get_1d(uint32_t dimension) const {
        const uint32_t seed = dimension_seed(dimension);
        return scrambled_coordinate(shuffled_index(seed), seed * first_salt);
    }

    TRIPTYCH_HOST_DEVICE Vec2 get_2d(uint32_t dimension) const {
        const uint32_t seed = dimension_seed(dimension);
        const uint32_t index = shuffled_index(seed);
        return {scrambled_coordinate(index, seed * first_salt),
                scrambled_coordinate(times_pascal_matrix(index), hash(seed))};
    }

private:
    static constexpr uint32_t first_salt = 0x2c1b3c6du;

    /// Each bit flips according to the bits below it, which is Owen's scramble on reversed digits
    /// (Laine and Karras 2011, with Vegdahl's constants).
    TRIPTYCH_HOST_DEVICE static uint32_t scramble_upward(uint32_t x, uint32_t seed) {
        x ^= x * 0x3d20adeau;
        x += seed;
        x *= (seed >> 16) | 1u;
        x ^= x * 0x05526c56u;
        return x ^ (x * 0x53a22864u);
    }

    /// Sobol's second generator matrix is Pascal's triangle mod 2, which factors into five steps.
    TRIPTYCH_HOST_DEVICE static uint32_t times_pascal_matrix(uint32_t x) {
        x ^= (x >> 1) & 0x55555555u;
        x ^= (x >> 2) & 0x33333333u;
        x ^= (x >> 4) & 0x0f0f0f0fu;
        x ^= (x >> 8) & 0x00ff00ffu;
        return x ^ (x >> 16);
    }

    TRIPTYCH_HOST_DEVICE static float scrambled_coordinate(uint32_t digits, uint32_t seed) {
        return to_unit_float(reverse_bits(scramble_upward(digits, seed ^ (seed >> 15))));
    }

    TRIPTYCH_HOST_DEVICE uint32_t dimension_seed(uint32_t dimension) const {
        return hash(pixel_seed_ + dimension * 0x9e3779b9u);
    }

    TRIPTYCH_HOST_DEVICE uint32_t shuffled_index(uint32_t seed) const {
        return reverse_bits(scramble_upward(reversed_sample_, seed));
    }

    uint32_t pixel_seed_;
    uint32_t reversed_sample_;
};

}  // namespace triptych
