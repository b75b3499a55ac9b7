#include "render/trace/tile_schedule.h"

#include <algorithm>

namespace triptych {

void TileSchedule::restart(uint32_t width, uint32_t height, uint32_t samples) {
    size_ = {width, height};
    tiles_ = {divide_rounding_up(width, tile_side), divide_rounding_up(height, tile_side)};
    samples_wanted_ = samples;
    samples_done_ = 0;
    next_tile_ = 0;
    seconds_ = 0.0;
}

void TileSchedule::plan_pass(Seconds budget) {
    // Several samples of a tile share cached geometry and texels. A pass stays short beside the
    // time spent so far, so a picture stopped at a deadline is evenly converged.
    const double affordable = seconds_ > 0.0 ? budget.count() * samples_done_ / seconds_ : 1.0;
    const double wanted =
        std::clamp<double>(std::max(affordable, samples_done_ / 4.0), 1, max_pass_samples);
    pass_samples_ = std::min(static_cast<uint32_t>(wanted), samples_wanted_ - samples_done_);
}

std::optional<TileJob> TileSchedule::take() {
    const uint32_t tile = next_tile_++;
    if (tile >= tile_count()) return std::nullopt;
    const glm::uvec2 lower = glm::uvec2(tile % tiles_.x, tile / tiles_.x) * tile_side;
    return TileJob{lower, glm::min(lower + tile_side, size_), samples_done_, pass_samples_};
}

}  // namespace triptych
