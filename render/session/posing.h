#pragma once

#include "render/backend/settings.h"
#include "render/import/import.h"

namespace triptych {

/// The length of the chosen animation, or of the first; zero if there are none.
double animation_seconds(const LoadedScene& loaded, const PoseChoice& choice);

/// The scene at the chosen moment and in the chosen variant. Throws Error, listing what there is,
/// if the file has no such animation or variant.
std::shared_ptr<const Scene> posed_scene(const LoadedScene& loaded, const PoseChoice& choice);

}  // namespace triptych
