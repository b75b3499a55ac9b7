#pragma once

#include "kernels/core/color.h"
#include "kernels/scene/material.h"

namespace triptych {

/// Whether a material is meant to light the scene. Glowing paint, such as a screen or an indicator,
/// is dimmer than this, or textured.
inline bool is_lamp(const Material& material) {
    return luminance(material.emission) > 1.5f && !material.map(TextureSlot::emission).bound();
}

}  // namespace triptych
