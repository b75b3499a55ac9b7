#pragma once

#include <cstddef>
#include <vector>

namespace triptych {

/// Has the pages of a large, new allocation mapped in bulk and on all threads. Filling it is
/// otherwise bound by one thread's page faults.
void prefault(void* memory, size_t bytes);

/// For memory that is long-lived and read at random. Call before it is first touched.
void prefer_large_pages(void* memory, size_t bytes);

/// `count` copies of `fill`.
template <class T>
std::vector<T> large_vector(size_t count, const T& fill = T{}) {
    std::vector<T> values;
    values.reserve(count);
    prefault(values.data(), count * sizeof(T));
    values.resize(count, fill);
    return values;
}

}  // namespace triptych
