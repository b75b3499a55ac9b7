#pragma once

#include <span>

#include "render/scene/model.h"

namespace triptych {

/// The geometry's mesh, morphed by `weights` and then, if there are `joints`, skinned: each joint
/// takes the mesh's positions to where they are drawn.
Mesh deformed_mesh(const Geometry& geometry, std::span<const float> weights,
                   std::span<const Affine> joints);

}  // namespace triptych
