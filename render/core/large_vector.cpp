#include "render/core/large_vector.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "render/core/parallel.h"

namespace triptych {

// Huge pages would be quicker on bare metal, but are three times slower in virtual machines that
// hand free memory back to their host.
void prefault([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef __linux__
    constexpr int populate_write = 23;  // MADV_POPULATE_WRITE; kernels before 5.14 decline it.
    constexpr size_t piece_bytes = size_t{2} << 20;
    constexpr size_t alignment = size_t{64} << 10;
    if (bytes < piece_bytes) return;
    const size_t lead = -reinterpret_cast<uintptr_t>(memory) % alignment;
    const size_t length = (bytes - lead) / alignment * alignment;
    for_each_index(divide_rounding_up(length, piece_bytes), [&](size_t piece) {
        const size_t first = piece * piece_bytes;
        madvise(static_cast<char*>(memory) + lead + first, std::min(piece_bytes, length - first),
                populate_write);
    });
#endif
}

void prefer_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef __linux__
    constexpr size_t large_page_bytes = size_t{2} << 20;
    if (bytes < 2 * large_page_bytes) return;
    const size_t lead = -reinterpret_cast<uintptr_t>(memory) % large_page_bytes;
    madvise(static_cast<char*>(memory) + lead, (bytes - lead) / large_page_bytes * large_page_bytes,
            MADV_HUGEPAGE);
#endif
}

}  // namespace triptych
