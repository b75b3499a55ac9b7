#include "render/trace/trace_context.h"

#include <algorithm>

#include "kernels/core/error.h"
#include "kernels/trace/trace_stage.h"

namespace triptych {

TraceContext make_trace_context(const Scene& scene, const Settings& settings, const SceneView& view,
                                const LightsView& lights) {
    if (settings.aov == Aov::overdraw || settings.aov == Aov::meshlet) {
        throw Error("the overdraw and meshlet views exist only in raster mode");
    }
    return {.scene = view,
            .lights = lights,
            .camera = camera_view(settings.camera, scene, settings.width, settings.height),
            .seed = settings.seed,
            .bounces = std::min(settings.bounces, max_bounces),
            .transparent = settings.transparent};
}

std::vector<StageTime> trace_stage_times(std::span<const double> total_milliseconds,
                                         double samples) {
    std::vector<StageTime> stages;
    for (size_t i = 0; i < trace_stage_count; ++i) {
        if (total_milliseconds[i] > 0.0 && samples > 0.0)
            stages.push_back({trace_stage_names[i], total_milliseconds[i] / samples});
    }
    return stages;
}

}  // namespace triptych
