#pragma once

#include <span>
#include <vector>

#include "kernels/scene/camera.h"
#include "kernels/scene/scene_view.h"

namespace triptych {

/// Through every pixel centre, in 8x4 tiles.
std::vector<Ray> primary_rays(const CameraView& camera);

/// One cosine-distributed ray from each hit, in order, starting `offset` off the surface.
std::vector<Ray> bounce_rays_from(const SceneView& scene, std::span<const Ray> rays,
                                  std::span<const Hit> hits, float offset, uint32_t seed);

}  // namespace triptych
