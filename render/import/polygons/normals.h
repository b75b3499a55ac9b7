#pragma once

#include <span>
#include <vector>

#include "kernels/core/math.h"

namespace triptych {

inline constexpr int crease_degrees = 40;

struct GeneratedNormals {
    std::vector<Vec3> normals;  ///< One per position, then more for the far sides of hard edges.
    std::vector<uint32_t> corner_normals;  ///< Empty if they are indexed like the positions.
    bool is_scan = false;                  ///< Then it was smoothed throughout.
};

/// Area-weighted normals. `groups` is empty or gives each triangle's smoothing group: triangles
/// are smoothed within one, except that `no_smoothing` is flat and `automatic_smoothing` keeps
/// edges sharper than `crease_degrees`, except on a scan. The result does not depend on the number
/// of threads.
GeneratedNormals generate_normals(std::span<const Vec3> positions,
                                  std::span<const uint32_t> indices,
                                  std::span<const uint32_t> groups);

}  // namespace triptych
