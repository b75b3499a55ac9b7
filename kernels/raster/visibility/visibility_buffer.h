#pragma once

#include "kernels/raster/lanes.h"

namespace triptych::raster {

/// Pixels are stored in blocks of 4x4: a cache line on the GPU and a vector or two on the CPU.
inline constexpr int32_t block_side = 4;
inline constexpr int32_t block_pixels = block_side * block_side;

struct BlockLayout {
    int32_t blocks_per_row = 0;
    int32_t block_rows = 0;

    BlockLayout() = default;

    /// An odd row length keeps the rows of a tile out of each other's cache sets.
    BlockLayout(int32_t width, int32_t height)
        : blocks_per_row(divide_rounding_up(width, block_side) | 1),
          block_rows(divide_rounding_up(height, block_side)) {}

    TRIPTYCH_HOST_DEVICE size_t size() const {
        return static_cast<size_t>(blocks_per_row) * block_rows * block_pixels;
    }

    template <class Int>
    TRIPTYCH_HOST_DEVICE Int index(const Int& x, const Int& y) const {
        return (((y >> 2) * blocks_per_row + (x >> 2)) << 4) + ((y & 3) << 2) + (x & 3);
    }
};

/// Depth above id, so that the larger key is the fragment that is seen. Zero is no fragment.
TRIPTYCH_HOST_DEVICE inline uint64_t fragment_key(float depth, uint32_t id) {
    return uint64_t{bits_as<uint32_t>(depth)} << 32 | id;
}

TRIPTYCH_HOST_DEVICE inline float key_depth(uint64_t key) {
    return bits_as<float>(static_cast<uint32_t>(key >> 32));
}

/// The nearest fragment at each sample, in 8 bytes. The GPU keeps the two halves of a key
/// together, for its 64-bit atomics; the CPU keeps a block's 16 ids and then its 16 depths, for
/// its vectors.
struct VisibilityBuffer {
    uint32_t* words = nullptr;
    BlockLayout layout;
    bool interleaved = false;

    template <class Int>
    TRIPTYCH_HOST_DEVICE Int id_word(const Int& index) const {
        return interleaved ? index + index : index + (index & -block_pixels);
    }

    TRIPTYCH_HOST_DEVICE int32_t id_to_depth() const { return interleaved ? 1 : block_pixels; }

    template <class Int>
    TRIPTYCH_HOST_DEVICE Int id(const Int& index) const {
        return gather(words, id_word(index));
    }

    template <class Int>
    TRIPTYCH_HOST_DEVICE auto depth(const Int& index) const {
        return float_from_bits(gather(words + id_to_depth(), id_word(index)));
    }

    TRIPTYCH_HOST_DEVICE uint64_t key(int32_t index) const {
        return fragment_key(depth(index), static_cast<uint32_t>(id(index)));
    }

    TRIPTYCH_HOST_DEVICE void set_key(int32_t index, uint64_t key) const {
        words[id_word(index)] = static_cast<uint32_t>(key);
        words[id_word(index) + id_to_depth()] = static_cast<uint32_t>(key >> 32);
    }
};

}  // namespace triptych::raster
