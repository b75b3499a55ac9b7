#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "kernels/core/math.h"

namespace triptych {

/// Calls `work` with each index below `count`, in parallel. Of the exceptions thrown, the one with
/// the lowest index is passed on, so a failure reads the same on any number of threads. Loops
/// nested in other calls run to their end, where oneTBB would silently cut them short.
void for_each_index(size_t count, const std::function<void(size_t)>& work);

/// Runs both at once; the first's failure takes precedence.
inline void run_both(const std::function<void()>& first, const std::function<void()>& second) {
    for_each_index(2, [&](size_t i) { i == 0 ? first() : second(); });
}

inline constexpr size_t items_per_block = size_t{1} << 14;

/// Calls `work(first, end)` on blocks whose limits do not depend on the number of threads.
template <class Work>
void for_each_block(size_t count, const Work& work) {
    for_each_index(divide_rounding_up(count, items_per_block), [&](size_t block) {
        work(block * items_per_block, std::min(count, (block + 1) * items_per_block));
    });
}

/// Calls `work(i)` for each of many cheap items.
template <class Work>
void for_each_item(size_t count, const Work& work) {
    for_each_block(count, [&](size_t first, size_t end) {
        for (size_t i = first; i < end; ++i) work(i);
    });
}

/// What `work(first, end)` returns for each block, in order.
template <class Work>
auto map_blocks(size_t count, const Work& work) {
    std::vector<decltype(work(count, count))> results(divide_rounding_up(count, items_per_block));
    for_each_block(count, [&](size_t first, size_t end) {
        results[first / items_per_block] = work(first, end);
    });
    return results;
}

/// For how many items `test(i)` holds. It is called once for each.
template <class Test>
size_t count_items(size_t count, const Test& test) {
    const auto counts = map_blocks(count, [&](size_t first, size_t end) {
        size_t passed = 0;
        for (size_t i = first; i < end; ++i) passed += test(i) ? 1 : 0;
        return passed;
    });
    size_t total = 0;
    for (const size_t passed : counts) total += passed;
    return total;
}

}  // namespace triptych
