#pragma once

#include <vector>

#include "kernels/raster/lighting/lamp.h"
#include "render/scene/scene_tables.h"

namespace triptych::raster {

/// The scene's punctual lights and its strongest small glowing meshes, brightest first. Other
/// glowing surfaces light the scene through the light volume.
std::vector<Lamp> find_lamps(const SceneTables& tables);

}  // namespace triptych::raster
