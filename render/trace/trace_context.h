#pragma once

#include "kernels/trace/path.h"
#include "render/backend/backend.h"

namespace triptych {

/// Throws Error for settings that a tracer cannot render.
TraceContext make_trace_context(const Scene& scene, const Settings& settings, const SceneView& view,
                                const LightsView& lights);

/// Totals for each TraceStage as times for one sample per pixel, less the stages that never ran.
std::vector<StageTime> trace_stage_times(std::span<const double> total_milliseconds,
                                         double samples);

}  // namespace triptych
