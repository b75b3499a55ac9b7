#pragma once

#include <vector>

#include "kernels/scene/scene_view.h"

namespace triptych {

/// A triangle that gives off light.
struct Emitter {
    uint32_t triangle;  ///< Counted through the scene.
    float intensity;    ///< Mean radiance times area; estimated from a few texels if textured.
};

/// The emitters worth sampling, in the order of their triangles. A path can still hit one that
/// is left out, so leaving it out adds noise but no bias.
std::vector<Emitter> find_emitters(const SceneView& scene);

}  // namespace triptych
