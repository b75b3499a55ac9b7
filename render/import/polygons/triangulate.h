#pragma once

#include <span>
#include <vector>

#include "kernels/core/math.h"

namespace triptych {

/// Appends the n - 2 triangles of a polygon with n >= 3 corners, as numbers of those corners. They
/// keep its winding, and cover it exactly if it is planar and its outline does not cross itself.
void triangulate(std::span<const Vec3> positions, std::span<const uint32_t> polygon,
                 std::vector<uint32_t>& triangles);

}  // namespace triptych
