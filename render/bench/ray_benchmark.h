#pragma once

#include <string>
#include <vector>

#include "render/backend/settings.h"
#include "render/core/progress.h"
#include "render/scene/scene.h"

namespace triptych {

struct RaySetResult {
    std::string name;
    uint64_t rays = 0;
    double hit_share = 0.0;
    double mrays_per_second = 0.0;
    uint32_t checked = 0;  ///< Rays that the reference path traced too.
    uint32_t mismatched = 0;

    /// Single precision may honestly differ from double where a ray grazes a silhouette.
    bool agrees() const { return mismatched <= checked / 2000; }
};

struct RayReport {
    std::string scene;
    std::string hardware;
    uint64_t triangles = 0;
    double build_milliseconds = 0.0;
    double bytes_per_triangle = 0.0;
    std::vector<RaySetResult> sets;
};

/// Times one path on primary rays, two diffuse bounces and occlusion, with the settings' path,
/// camera, size and seed, and checks a sample of each set against the reference path.
RayReport run_ray_benchmark(const Scene& scene, const Settings& settings, Progress& progress);

std::string report_text(const RayReport& report);
std::string report_json(const RayReport& report);

}  // namespace triptych
