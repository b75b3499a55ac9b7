#pragma once

#include <span>

#include "render/core/large_vector.h"
#include "render/core/parallel.h"
#include "render/import/common/context.h"
#include "render/scene/model.h"

namespace triptych {

/// Beyond this, squared lengths overflow a float.
inline constexpr float max_coordinate = 1e18f;

inline bool is_usable_position(Vec3 p) {
    return std::abs(p.x) <= max_coordinate && std::abs(p.y) <= max_coordinate &&
           std::abs(p.z) <= max_coordinate;
}

inline Rgba16 to_rgba16(Vec4 linear) {
    const auto unorm = [](float x) {
        return x > 0.0f ? std::min(x, 1.0f) * 65535.0f + 0.5f : 0.0f;
    };
    return {unorm(linear.x), unorm(linear.y), unorm(linear.z), unorm(linear.w)};
}

/// Zero, unless something of this size is so far out that floats would blur it; then a round point
/// close to it, which can be taken off a float exactly.
DVec3 origin_for(DVec3 centre, double size);

/// Throws Error unless every index is below `count`.
void check_indices(std::span<const uint32_t> indices, size_t count, std::string_view what);

/// Renumbers valid `indices` to skip the vertices that they do not use, and returns the old number
/// of each new vertex; or nothing if there is none to skip.
std::vector<uint32_t> skip_unused_vertices(std::span<uint32_t> indices, size_t vertex_count);

/// values[i] for each i of `selection`; nothing if there are no values.
template <class T>
std::vector<T> gather(const std::vector<T>& values, std::span<const uint32_t> selection) {
    if (values.empty()) return {};
    std::vector<T> result = large_vector<T>(selection.size());
    for_each_item(selection.size(), [&](size_t i) { result[i] = values[selection[i]]; });
    return result;
}

/// Makes a mesh whose indices are valid keep the other promises of Mesh, and reports what that
/// took. Vertices keep their numbers.
Geometry repaired_geometry(Mesh mesh, ImportContext& context);

}  // namespace triptych
