#pragma once

#include <functional>
#include <span>

#include "render/scene/mesh.h"

// Meshes for built-in scenes and tests. Front faces point outward.

namespace triptych {

/// The parallelogram from `corner` along two edges; its front is where their cross product points.
Mesh make_quad(Vec3 corner, Vec3 first_edge, Vec3 second_edge);

/// Flat shaded, with eight shared vertices.
Mesh make_box(Vec3 lower, Vec3 upper);

/// A smooth grid of columns x rows quads over `surface(u, v)`, for u and v in [0, 1]. Its front is
/// where d/du x d/dv points.
Mesh make_surface(uint32_t columns, uint32_t rows, const std::function<Vec3(Vec2)>& surface);

/// A profile of (radius, height) points, from the bottom up, turned about the Y axis. It is closed
/// if the profile starts and ends on the axis.
Mesh make_lathe(std::span<const Vec2> profile, uint32_t segments);

/// Closed, of unit radius, with `rings` bands from pole to pole.
Mesh make_sphere(uint32_t rings);

/// A tube around a (2, 3) torus knot, about 2 across, of 2 x segments x sides triangles.
Mesh make_knot(uint32_t segments, uint32_t sides, float tube_radius);

/// The same mesh inside out.
Mesh inverted(Mesh mesh);

}  // namespace triptych
