#pragma once

#include <span>
#include <vector>

#include "kernels/trace/hit_filter.h"
#include "render/backend/backend.h"

namespace triptych {

template <class Result>
struct Cast {
    std::vector<Result> results;
    double seconds = 0.0;  ///< Median wall time, with rays and results in the path's own memory.
};

/// The tree and the kernels that a path's tracer uses, on rays of the caller's own. Each call
/// traces its rays `repeats` times.
class RayCaster {
public:
    virtual ~RayCaster() = default;

    virtual Cast<Hit> nearest(std::span<const Ray> rays, RayKind kind, int repeats) = 0;

    /// One for each ray that something stops, else zero.
    virtual Cast<uint32_t> occluded(std::span<const Ray> rays, int repeats) = 0;

    /// Of the tree, with the geometry already in the path's memory.
    virtual double build_milliseconds() const = 0;
    virtual size_t bytes() const = 0;
};

/// Throws Error if a named path cannot run.
std::unique_ptr<RayCaster> make_ray_caster(Path path, const std::shared_ptr<const Scene>& scene);

/// Defined only in a build with CUDA.
std::unique_ptr<RayCaster> make_gpu_ray_caster(const std::shared_ptr<const Scene>& scene);

}  // namespace triptych
