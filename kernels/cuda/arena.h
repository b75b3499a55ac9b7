#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/core/math.h"
#include "kernels/cuda/buffer.h"

namespace triptych::cuda {

/// Device memory for many arrays that live and die together. It saves a cudaMalloc for each.
class Arena {
public:
    explicit Arena(size_t chunk_bytes = size_t{4} << 20) : chunk_bytes_(chunk_bytes) {}

    /// Uninitialised.
    template <class T>
    T* allocate(size_t count) {
        constexpr size_t alignment = 256;
        const size_t size = divide_rounding_up(count * sizeof(T), alignment) * alignment;
        return size == 0 ? nullptr : reinterpret_cast<T*>(allocate_bytes(size));
    }

    /// A copy of `source` on the device; null if it is empty.
    template <class T>
    const T* operator()(const std::vector<T>& source) {
        T* copy = allocate<T>(source.size());
        if (copy)
            check(
                cudaMemcpy(copy, source.data(), source.size() * sizeof(T), cudaMemcpyHostToDevice));
        return copy;
    }

    /// Ends the life of every array, but keeps the memory for the next ones.
    void reuse() {
        std::erase_if(chunks_, [](const Chunk& chunk) { return chunk.used == 0; });
        for (Chunk& chunk : chunks_) chunk.used = 0;
        reusing_ = true;
    }

    size_t bytes() const {
        size_t total = 0;
        for (const Chunk& chunk : chunks_) total += chunk.memory.bytes();
        return total;
    }

private:
    struct Chunk {
        Buffer<std::byte> memory;
        size_t used = 0;
    };

    std::byte* allocate_bytes(size_t size) {
        auto chunk = std::ranges::find_if(
            chunks_, [&](const Chunk& c) { return c.memory.size() - c.used >= size; });
        if (chunk == chunks_.end()) {
            // Arrays that are made again vary in size, so they get room to grow.
            const size_t wanted = reusing_ && !chunks_.empty() ? size + size / 16 : size;
            chunk = chunks_.insert(chunk, {Buffer<std::byte>(std::max(wanted, chunk_bytes_))});
        }
        return chunk->memory.data() + std::exchange(chunk->used, chunk->used + size);
    }

    size_t chunk_bytes_;
    std::vector<Chunk> chunks_;
    bool reusing_ = false;
};

}  // namespace triptych::cuda
