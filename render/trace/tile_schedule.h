#pragma once

#include <atomic>
#include <optional>

#include "kernels/core/math.h"
#include "render/core/stopwatch.h"

namespace triptych {

/// Some samples of every pixel in [lower, upper).
struct TileJob {
    glm::uvec2 lower;
    glm::uvec2 upper;
    uint32_t first_sample;  ///< Also how many the pixels already hold.
    uint32_t sample_count;
};

/// Deals a picture out in small tiles, pass by pass, so that work can stop at any deadline and
/// every pixel still gets its samples in order.
class TileSchedule {
public:
    static constexpr uint32_t tile_side = 8;
    static constexpr uint32_t max_pass_samples = 16;

    void restart(uint32_t width, uint32_t height, uint32_t samples);

    /// Calls `run_workers(take)` for each pass until the budget is spent. Workers call `take()`,
    /// from any thread, until it gives nothing, and must finish every job that they take.
    /// With `one_pass` it stops at the end of the pass under way, or else of the shortest possible.
    template <class RunWorkers>
    void advance(Seconds budget, RunWorkers run_workers, bool one_pass = false) {
        const Stopwatch clock;
        const double seconds_before = seconds_;
        while (!finished()) {
            if (between_passes()) plan_pass(budget);
            if (between_passes() && one_pass) pass_samples_ = 1;
            const uint32_t first_tile = next_tile_;
            run_workers([&]() -> std::optional<TileJob> {
                if (next_tile_ > first_tile && clock.elapsed() > budget) return std::nullopt;
                return take();
            });
            if (next_tile_ >= tile_count()) {
                samples_done_ += pass_samples_;
                next_tile_ = 0;
            }
            seconds_ = seconds_before + clock.elapsed().count();
            if (clock.elapsed() > budget || (one_pass && between_passes())) break;
        }
    }

    bool between_passes() const { return next_tile_ == 0; }
    bool finished() const { return samples_done_ >= samples_wanted_; }
    double samples() const {
        return samples_done_ + double{1} * pass_samples_ * next_tile_ / tile_count();
    }
    double seconds() const { return seconds_; }

private:
    uint32_t tile_count() const { return tiles_.x * tiles_.y; }
    void plan_pass(Seconds budget);
    std::optional<TileJob> take();

    glm::uvec2 size_{1};
    glm::uvec2 tiles_{1};
    uint32_t samples_wanted_ = 0;
    uint32_t samples_done_ = 0;
    uint32_t pass_samples_ = 1;
    std::atomic<uint32_t> next_tile_{0};
    double seconds_ = 0.0;
};

}  // namespace triptych
