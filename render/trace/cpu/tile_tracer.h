#pragma once

#include <vector>

#include "kernels/film/film.h"
#include "kernels/trace/path.h"
#include "kernels/trace/trace_stage.h"
#include "render/trace/cpu/embree_scene.h"
#include "render/trace/tile_schedule.h"

namespace triptych {

/// What all threads share while they trace a picture.
struct CpuTraceJob {
    TraceContext context;
    const EmbreeScene* geometry = nullptr;
    MaterialSet materials = MaterialSet::basic;
    FilmView film;
    uint32_t first_sample = 0;
};

/// One thread's wavefront. All paths of a tile go through each stage together, which keeps that
/// stage's code and data in cache.
class TileTracer {
public:
    void trace(const CpuTraceJob& job, const TileJob& tile);
    void probe(const CpuTraceJob& job, const TileJob& tile);

    /// Totals since the last reset().
    uint64_t rays() const { return ray_count_; }
    const std::array<double, trace_stage_count>& milliseconds() const { return milliseconds_; }
    void reset();

private:
    struct LivePath {
        PathState state;
        SobolSampler sampler;
        uint32_t slot;  ///< In samples_.
    };

    struct ShadowRay {
        Ray ray;
        Vec3 unshadowed;
        uint32_t slot;
    };

    void start_paths(const CpuTraceJob& job, const TileJob& tile);
    void shade(const CpuTraceJob& job, uint32_t depth);
    template <MaterialSet Set>
    void shade_with(const TraceContext& context, uint32_t depth);
    void finish_stage(TraceStage stage);

    std::vector<LivePath> paths_;
    std::vector<Ray> rays_;
    std::vector<Hit> hits_;
    std::vector<ShadowRay> shadow_rays_;
    std::vector<Vec4> samples_;
    Stopwatch stage_clock_;
    uint64_t ray_count_ = 0;
    std::array<double, trace_stage_count> milliseconds_{};
};

}  // namespace triptych
