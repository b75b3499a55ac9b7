#pragma once

#include <span>

#include "render/scene/scene.h"

namespace triptych {

Box bounds_of(std::span<const Vec3> positions);

/// The smallest box around every vertex of every instance.
Box tight_bounds(const Scene& scene);

}  // namespace triptych
