#pragma once

#include <array>
#include <cstdint>

namespace triptych {

/// The timed stages of a wavefront tracer. Only the GPU has tails.
enum TraceStage : uint8_t {
    camera_rays,
    bounce_rays,
    shading,
    shadow_rays,
    path_tails,
    accumulation
};

inline constexpr std::array trace_stage_names{"camera rays", "bounce rays", "shading",
                                              "shadow rays", "path tails",  "film"};
inline constexpr size_t trace_stage_count = trace_stage_names.size();

}  // namespace triptych
