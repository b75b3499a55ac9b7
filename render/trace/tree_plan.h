#pragma once

#include "kernels/bvh/build/tree_plan.h"
#include "render/scene/scene_tables.h"

namespace triptych {

/// One tree traces fastest, so it is chosen unless it would store more than `max_repeats`
/// triangles beyond twice the unique ones. Sources read from `view`, which may be on the GPU.
/// Throws Error if a part has more triangles than PackedTriangle can number.
bvh::TreePlan plan_trees(const SceneTables& tables, const SceneView& view, uint64_t max_repeats);

}  // namespace triptych
