#pragma once

#include <atomic>

#include "kernels/core/math.h"

// Memory that threads share while they run, on either processor.

namespace triptych {

/// Returns the value before. Orders nothing else.
TRIPTYCH_HOST_DEVICE inline uint32_t atomic_add(uint32_t& total, uint32_t amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd(&total, amount);
#else
    return std::atomic_ref(total).fetch_add(amount, std::memory_order_relaxed);
#endif
}

/// Counts one more arrival, and returns how many came before. What they wrote before arriving can
/// then be read with load_fresh().
TRIPTYCH_HOST_DEVICE inline uint32_t arrive(uint32_t& arrivals) {
#ifdef __CUDA_ARCH__
    __threadfence();
    const uint32_t before = atomicAdd(&arrivals, 1);
    if (before > 0) __threadfence();
    return before;
#else
    return std::atomic_ref(arrivals).fetch_add(1, std::memory_order_acq_rel);
#endif
}

/// Reads past this multiprocessor's cache, which other multiprocessors' writes do not update.
template <class T>
TRIPTYCH_HOST_DEVICE T load_fresh(const T& source) {
#ifdef __CUDA_ARCH__
    struct Words {
        uint4 parts[sizeof(T) / sizeof(uint4)];
    } words;
    for (size_t i = 0; i < sizeof(T) / sizeof(uint4); ++i)
        words.parts[i] = __ldcg(reinterpret_cast<const uint4*>(&source) + i);
    return bits_as<T>(words);
#else
    return source;
#endif
}

/// Reads something that no running thread writes, 16 bytes at a time.
template <class T>
TRIPTYCH_HOST_DEVICE decltype(auto) load_constant(const T& source) {
#ifdef __CUDA_ARCH__
    struct Words {
        uint4 parts[sizeof(T) / sizeof(uint4)];
    } words;
    for (size_t i = 0; i < sizeof(T) / sizeof(uint4); ++i)
        words.parts[i] = __ldg(reinterpret_cast<const uint4*>(&source) + i);
    return bits_as<T>(words);
#else
    return source;
#endif
}

}  // namespace triptych
