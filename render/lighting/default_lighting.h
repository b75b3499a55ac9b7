#pragma once

#include "render/backend/settings.h"
#include "render/scene/scene.h"

namespace triptych {

/// What EnvironmentKind::automatic means for a scene: `none` if its own lamps light it, `sky` for
/// buildings and rooms, and `studio` for objects. The choice does not depend on the scene's units.
EnvironmentKind default_environment(const Scene& scene);

}  // namespace triptych
