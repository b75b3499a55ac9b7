#include "render/trace/trace_context.h"

#include <algorithm>

#include "kernels/core/error.h"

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

}  // namespace triptych
