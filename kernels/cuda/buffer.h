#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "kernels/cuda/check.h"

namespace triptych::cuda {

/// An owned, uninitialised array in device memory. Its copies run in the default stream, which
/// waits for every cuda::Stream.
template <class T>
class Buffer {
public:
    Buffer() = default;

    explicit Buffer(size_t count) : count_(count) {
        void* memory = nullptr;
        if (count > 0) check(cudaMalloc(&memory, bytes()));
        memory_.reset(static_cast<T*>(memory));
    }

    explicit Buffer(std::span<const T> source) : Buffer(source.size()) {
        if (!empty()) check(cudaMemcpy(data(), source.data(), bytes(), cudaMemcpyHostToDevice));
    }

    Buffer(Buffer&& other) noexcept
        : memory_(std::move(other.memory_)), count_(std::exchange(other.count_, 0)) {}

    Buffer& operator=(Buffer&& other) noexcept {
        memory_ = std::move(other.memory_);
        count_ = std::exchange(other.count_, 0);
        return *this;
    }

    /// Makes room for at least `count` elements, dropping the contents if it has to grow.
    void reserve(size_t count) {
        if (count <= count_) return;
        *this = Buffer();
        *this = Buffer(count);
    }

    std::vector<T> download() const {
        std::vector<T> copy(count_);
        if (!empty()) check(cudaMemcpy(copy.data(), data(), bytes(), cudaMemcpyDeviceToHost));
        return copy;
    }

    T* data() const { return memory_.get(); }
    size_t size() const { return count_; }
    size_t bytes() const { return count_ * sizeof(T); }
    bool empty() const { return count_ == 0; }
    std::span<T> span() const { return {data(), count_}; }

private:
    struct Free {
        // A failure is ignored: after a fault, every CUDA call fails.
        void operator()(T* memory) const { cudaFree(memory); }
    };

    std::unique_ptr<T, Free> memory_;
    size_t count_ = 0;
};

}  // namespace triptych::cuda
