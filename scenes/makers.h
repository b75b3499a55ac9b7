#pragma once

#include "render/scene/scene.h"

namespace triptych {

/// A still life of glass, metals, glaze and wood under soft light.
Scene make_showcase();

/// The diffuse box with two blocks and a ceiling lamp.
Scene make_cornell_box();

/// A field of `copies` instances of one knot of about `triangles` triangles.
Scene make_stress_scene(uint32_t triangles, uint32_t copies);

}  // namespace triptych
