#pragma once

#include "render/scene/scene.h"

namespace triptych {

/// The scene with its points as beads and its lines as rods, since a ray cannot hit something
/// that has no area. A scene of triangles only is returned as it is.
std::shared_ptr<const Scene> with_solid_primitives(std::shared_ptr<const Scene> scene);

}  // namespace triptych
