#pragma once

#include "kernels/core/math.h"
#include "kernels/cuda/check.h"

namespace triptych::cuda {

inline constexpr uint32_t warp_size = 32;
inline constexpr uint32_t all_lanes = 0xffffffffu;

__device__ inline uint32_t lane() {
    return threadIdx.x % warp_size;
}

/// How many of the lanes in `mask` come before this one.
__device__ inline uint32_t rank_in(uint32_t mask) {
    return __popc(mask & ((1u << lane()) - 1));
}

template <class Body>
__global__ void for_each_kernel(uint32_t count, Body body) {
    const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) body(index);
}

/// Queues body(0) to body(count - 1), a thread for each.
template <class Body>
void for_each(uint32_t count, cudaStream_t stream, Body body,
              std::source_location where = std::source_location::current()) {
    constexpr uint32_t block_size = 128;
    if (count == 0) return;
    for_each_kernel<<<divide_rounding_up(count, block_size), block_size, 0, stream>>>(count, body);
    check_launch(where);
}

/// Waits for the stream, and returns a value that it left in device memory.
template <class T>
T read_back(const T* value, cudaStream_t stream) {
    T copy;
    check(cudaMemcpyAsync(&copy, value, sizeof(T), cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    return copy;
}

template <class T>
void fill_bytes(T* array, size_t count, int byte, cudaStream_t stream) {
    if (count > 0) check(cudaMemsetAsync(array, byte, count * sizeof(T), stream));
}

inline uint32_t multiprocessor_count() {
    int device = 0, count = 0;
    check(cudaGetDevice(&device));
    check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
    return static_cast<uint32_t>(count);
}

/// The number of blocks of a kernel that fill the GPU exactly once.
template <class Kernel>
uint32_t resident_blocks(Kernel kernel, uint32_t block_size) {
    int each = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, static_cast<int>(block_size),
                                                        0));
    return multiprocessor_count() * static_cast<uint32_t>(each);
}

}  // namespace triptych::cuda
