#pragma once

#include "render/image/image.h"

// Equirectangular maps with +Y up, bright enough that a white surface comes out near 1.

namespace triptych {

/// A grey backdrop with three soft boxes.
FloatImage make_studio();

/// A clear sky over plain ground. The azimuth runs from +X towards +Z.
FloatImage make_sky(float sun_elevation_degrees, float sun_azimuth_degrees);

}  // namespace triptych
