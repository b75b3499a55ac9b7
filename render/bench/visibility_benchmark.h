#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "render/backend/settings.h"
#include "render/core/stopwatch.h"
#include "render/scene/scene.h"

namespace triptych {

/// Clearing, transforming, and finding each pixel's depth and triangle, with everything two-sided
/// and opaque. Times are medians of wall time around a whole frame.
struct VisibilityResult {
    Path path = Path::cpu;
    std::string hardware;
    double build_milliseconds = 0.0;
    double moving_milliseconds = 0.0;
    double first_frame_milliseconds = 0.0;  ///< With nothing known from earlier frames.
    double covered = 0.0;                   ///< The share of pixels that show something.
    double agreement = 0.0;                 ///< The share that match the reference path's picture.
    size_t memory_bytes = 0;

    bool agrees() const { return agreement >= 0.995; }
};

struct VisibilityReport {
    std::string scene;
    uint64_t triangles = 0;
    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<VisibilityResult> results;
};

/// Uses the size, camera, threads and path of `settings`, where `automatic` means the GPU, if it
/// works, and the CPU. Spends about `budget` on each.
VisibilityReport run_visibility_benchmark(const Scene& scene, const Settings& settings,
                                          Seconds budget);

std::string report_text(const VisibilityReport& report);
std::string report_json(const VisibilityReport& report);

/// The median time of `draw`, which is given a camera that sways about `camera`: it moves by up
/// to 0.2% of the distance to its target, and turns by up to a quarter of a degree, each frame.
double time_moving_camera(const Camera& camera, Seconds budget,
                          const std::function<void(const Camera&)>& draw);

}  // namespace triptych
