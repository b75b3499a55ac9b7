#pragma once

#include "kernels/core/math.h"

namespace triptych {

/// One of the n entries of a distribution over n cells. `guide` is the first cell that a number in
/// the entry's nth of [0, 1) can fall into (Chen and Asau 1974). That makes a draw about as quick
/// as an alias table's, but monotonic, so stratified numbers stay stratified.
struct alignas(8) GuidedCdfEntry {
    float cumulative;  ///< Probability of this cell and those before it; the last is 1.
    uint32_t guide;
};

struct CellSample {
    uint32_t cell;
    float remainder;  ///< Uniform in [0, 1) within the cell.
};

TRIPTYCH_HOST_DEVICE inline CellSample sample_cell(const GuidedCdfEntry* cdf, uint32_t count,
                                                   float u) {
    const uint32_t bucket = glm::min(static_cast<uint32_t>(u * count), count - 1);
    const uint32_t last = bucket + 1 < count ? cdf[bucket + 1].guide : count - 1;
    const uint32_t first =
        first_where(cdf[bucket].guide, last, [&](uint32_t i) { return cdf[i].cumulative > u; });
    const float below = first > 0 ? cdf[first - 1].cumulative : 0.0f;
    const float remainder = (u - below) / (cdf[first].cumulative - below);
    return {first, min_of(max_of(remainder, 0.0f), largest_below_one)};
}

}  // namespace triptych
