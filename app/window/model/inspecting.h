#pragma once

#include "app/window/model/viewer.h"

// Questions about a place in the picture, given in the window's coordinates.

namespace triptych::window {

/// A click: measures, lists the pixel's path or selects, as the panel stands.
void inspect_at(Viewer& viewer, Vec2 position);

/// A double click: orbits will go around the point that is there.
void pivot_at(Viewer& viewer, Vec2 position);

/// Follows one of a pixel's samples on the reference path.
void list_path(Viewer& viewer, glm::uvec2 pixel, uint32_t sample);

}  // namespace triptych::window
