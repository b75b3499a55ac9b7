#pragma once

#include <algorithm>
#include <vector>

#include "render/core/stopwatch.h"

namespace triptych {

/// Runs `work` at least once, and returns the median of its wall times in seconds.
template <class Work>
double median_seconds(int repeats, Work work) {
    std::vector<double> times(std::max(repeats, 1));
    for (double& time : times) {
        const Stopwatch clock;
        work();
        time = clock.elapsed().count();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

}  // namespace triptych
