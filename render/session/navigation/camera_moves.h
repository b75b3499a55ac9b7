#pragma once

#include <optional>

#include "kernels/core/box.h"
#include "render/scene/camera.h"

// What the mouse and keys do to a camera. Screen positions and drags are in units of the picture's
// height, from its centre, with x to the right and y downwards.

namespace triptych {

using DVec2 = glm::dvec2;

/// Swings the eye around the target, as if the scene were being dragged. Stops at the poles.
Camera orbit(const Camera& camera, UpAxis up, DVec2 radians);

/// Turns the head: the eye stays where it is.
Camera look_around(const Camera& camera, UpAxis up, DVec2 radians);

/// Whatever is as far away as the target follows the drag.
Camera pan(Camera camera, DVec2 drag);

/// Scales the distance to the target by `factor`; what is at `anchor` on screen stays there.
Camera zoom(Camera camera, DVec2 anchor, double factor);

/// Moves by `step`: x to the right, y along the up axis and z forwards.
Camera fly(Camera camera, UpAxis up, DVec3 step);

/// Makes `point` the centre of the picture and of orbits.
Camera pivot_on(Camera camera, DVec3 point);

enum class Side : uint8_t { front, right, top };

/// Looks at the same target squarely from one side, or from the opposite one.
Camera view_from(Camera camera, UpAxis up, Side side, bool opposite);

/// Keeps the direction of view, and moves so that a sphere just fits the picture.
Camera fit_sphere(Camera camera, DVec3 centre, double radius, double aspect);

/// Where a point in the file's coordinates appears, unless it is behind the eye.
std::optional<DVec2> project(const Camera& camera, DVec3 point);

}  // namespace triptych
