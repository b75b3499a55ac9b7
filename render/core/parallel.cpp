#include "render/core/parallel.h"

#include <tbb/parallel_for.h>

#include <atomic>
#include <mutex>

namespace triptych {

void for_each_index(size_t count, const std::function<void(size_t)>& work) {
    if (count == 1) return work(0);

    std::mutex mutex;
    std::exception_ptr failure;
    std::atomic<size_t> failed_index = count;
    tbb::parallel_for(size_t{0}, count, [&](size_t i) {
        if (i > failed_index) return;
        try {
            work(i);
        } catch (...) {
            const std::scoped_lock lock(mutex);
            if (i > failed_index) return;
            failed_index = i;
            failure = std::current_exception();
        }
    });
    if (failure) std::rethrow_exception(failure);
}

}  // namespace triptych
