#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "render/backend/settings.h"
#include "render/core/stopwatch.h"
#include "render/scene/scene.h"

namespace triptych {

/// Clearing, transforming, and finding each pixel's depth and triangle, with everything two-sided
/// and opaque. Times are medians of wall time around a whole frame.
struct VisibilityResult {
    Path path = Path::cpu;
    double build_milliseconds = 0.0;
    double moving_milliseconds = 0.0;
    double first_frame_milliseconds = 0.0;  ///< With nothing known from earlier frames.
    double covered = 0.0;                   ///< The share of pixels that show something.
    double agreement = 0.0;                 ///< The share that match the reference path's picture.
    size_t memory_bytes = 0;
};

/// A picture that agrees less than this with the reference path's is wrong.
inline constexpr double min_visibility_agreement = 0.995;

/// Uses the size, camera and threads of `settings`, and spends about `budget` on each path.
std::vector<VisibilityResult> benchmark_visibility(const std::shared_ptr<const Scene>& scene,
                                                   const Settings& settings,
                                                   std::span<const Path> paths, Seconds budget);

/// The median time of `draw`, which is given a camera that sways about `camera`: it moves by up
/// to 0.2% of the distance to its target, and turns by up to a quarter of a degree, each frame.
double time_moving_camera(const Camera& camera, Seconds budget,
                          const std::function<void(const Camera&)>& draw);

}  // namespace triptych
