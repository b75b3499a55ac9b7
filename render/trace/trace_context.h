#pragma once

#include "kernels/trace/path.h"
#include "render/backend/settings.h"
#include "render/scene/scene.h"

namespace triptych {

/// Throws Error for settings that a tracer cannot render.
TraceContext make_trace_context(const Scene& scene, const Settings& settings, const SceneView& view,
                                const LightsView& lights);

}  // namespace triptych
