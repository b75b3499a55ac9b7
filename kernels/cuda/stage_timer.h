#pragma once

#include <span>
#include <vector>

#include "kernels/cuda/stream.h"

namespace triptych::cuda {

/// Adds up GPU time by stage without making the host wait between launches.
class StageTimer {
public:
    explicit StageTimer(size_t stage_count) : milliseconds_(stage_count) {}

    /// Work queued from now until the next begin() or end() belongs to `stage`.
    void begin(size_t stage, cudaStream_t stream) {
        if (stages_.size() == events_.size()) events_.emplace_back();
        events_[stages_.size()].record(stream);
        stages_.push_back(stage);
    }

    void end(cudaStream_t stream) { begin(milliseconds_.size(), stream); }

    /// Adds the marked work to the totals. The stream must have been synchronised.
    void collect() {
        for (size_t i = 0; i + 1 < stages_.size(); ++i) {
            if (stages_[i] == milliseconds_.size()) continue;
            milliseconds_[stages_[i]] += events_[i + 1].milliseconds_since(events_[i]);
        }
        stages_.clear();
    }

    void reset() {
        stages_.clear();
        milliseconds_.assign(milliseconds_.size(), 0.0);
    }

    std::span<const double> milliseconds() const { return milliseconds_; }

private:
    std::vector<Event> events_;
    std::vector<size_t> stages_;
    std::vector<double> milliseconds_;
};

}  // namespace triptych::cuda
