#pragma once

#include <array>
#include <string>
#include <vector>

#include "kernels/core/math.h"

namespace triptych {

/// The value is the number of vertices in one primitive.
enum class Topology : uint8_t { points = 1, lines = 2, triangles = 3 };

/// Primitives of one kind. Each attribute is empty or has one finite value per position, and
/// every index is in range.
struct Mesh {
    std::string name;
    Topology topology = Topology::triangles;
    std::vector<uint32_t> indices;  ///< Empty for points: each position is one.
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;   ///< Unit length. Without them, triangles are shaded flat.
    std::vector<Vec4> tangents;  ///< As in glTF. Without them, they follow each triangle's UVs.
    std::array<std::vector<Vec2>, 2> uvs;
    std::vector<Rgba16> colors;  ///< Linear; multiplies the base colour.

    size_t primitive_count() const {
        if (topology == Topology::points) return positions.size();
        return indices.size() / static_cast<size_t>(topology);
    }
};

}  // namespace triptych
