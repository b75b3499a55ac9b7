#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace triptych {

/// Call before the memory is first touched. Filling fresh memory is otherwise bound by page faults.
inline void prefer_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef __linux__
    constexpr size_t large_page_bytes = size_t{2} << 20;
    if (bytes < 2 * large_page_bytes) return;
    const size_t lead = -reinterpret_cast<uintptr_t>(memory) % large_page_bytes;
    madvise(static_cast<char*>(memory) + lead, (bytes - lead) / large_page_bytes * large_page_bytes,
            MADV_HUGEPAGE);
#endif
}

/// `count` copies of `fill`, in large pages if there are enough of them.
template <class T>
std::vector<T> large_vector(size_t count, const T& fill = T{}) {
    std::vector<T> values;
    values.reserve(count);
    prefer_large_pages(values.data(), count * sizeof(T));
    values.resize(count, fill);
    return values;
}

}  // namespace triptych
