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
        if (size == 0) return nullptr;
        if (size > chunk_bytes_) return reinterpret_cast<T*>(chunks_.emplace_back(size).data());
        if (size > free_.size()) free_ = chunks_.emplace_back(chunk_bytes_).span();
        std::byte* start = free_.data();
        free_ = free_.subspan(size);
        return reinterpret_cast<T*>(start);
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

    size_t bytes() const {
        size_t total = 0;
        for (const auto& chunk : chunks_) total += chunk.bytes();
        return total;
    }

private:
    size_t chunk_bytes_;
    std::vector<Buffer<std::byte>> chunks_;
    std::span<std::byte> free_;
};

}  // namespace triptych::cuda
