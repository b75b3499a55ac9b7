#pragma once

#include "render/scene/scene.h"

namespace triptych {

/// The scene as the ray and visibility benchmarks see it: triangles only, all opaque, two-sided
/// and untextured.
std::shared_ptr<const Scene> bare_geometry(const Scene& scene);

/// side x side copies of the scene towards +X and +Z, stepped by its bounds. Each has meshes of
/// its own, so nothing is gained by instancing.
std::shared_ptr<const Scene> repeat_on_grid(const Scene& scene, uint32_t side);

}  // namespace triptych
