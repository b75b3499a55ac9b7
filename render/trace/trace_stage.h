#pragma once

#include <array>
#include <span>

#include "render/backend/backend.h"

namespace triptych {

/// The timed stages of a wavefront tracer. Only the GPU has a tail.
enum TraceStage : uint8_t {
    camera_rays,
    bounce_rays,
    shading,
    shadow_rays,
    path_tails,
    accumulation,
    trace_stage_count
};

/// Totals divided by the samples per pixel, for the stages that ran.
inline std::vector<StageTime> trace_stage_times(std::span<const double> total_milliseconds,
                                                double samples) {
    constexpr std::array names{"camera rays", "bounce rays", "shading",
                               "shadow rays", "path tails",  "film"};
    std::vector<StageTime> stages;
    for (size_t i = 0; i < trace_stage_count; ++i) {
        if (total_milliseconds[i] > 0.0 && samples > 0.0)
            stages.push_back({names[i], total_milliseconds[i] / samples});
    }
    return stages;
}

}  // namespace triptych
