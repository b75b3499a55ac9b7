#pragma once

#include "kernels/raster/lanes.h"

namespace triptych::raster {

inline constexpr uint32_t meshlet_bits = 6;
inline constexpr uint32_t meshlet_primitives = 1 << meshlet_bits;
inline constexpr uint32_t max_meshlet_vertices = 3 * meshlet_primitives;

/// Up to 64 neighbouring primitives with their own copy of each distinct position.
struct alignas(16) Meshlet {
    Vec3 centre{0.0f};
    uint32_t first_coordinate = 0;  ///< All the x, then all the y, then all the z.
    Vec3 half_extent{0.0f};         ///< Padded for the rounding errors of a transform.
    uint16_t vertex_count = 0;
    uint16_t primitive_count = 0;
};

/// One drawing of a mesh's meshlets.
struct alignas(16) DrawnMesh {
    Affine to_world{1.0f};
    uint32_t first_meshlet = 0;  ///< Of the mesh, among the stored meshlets.
    uint32_t first_drawn = 0;    ///< Counting the meshlets of all earlier instances.
    float point_radius = 0.0f;   ///< In world units.
    uint8_t corners = 3;         ///< Of one primitive.
    bool mirrored : 1 = false;
    bool culls_back_faces : 1 = false;
    bool has_cutouts : 1 = false;  ///< Alpha can remove parts of it.
    bool blends : 1 = false;
    bool transmits : 1 = false;
    bool layered : 1 = false;  ///< Shaded by ShadeLayered, not ShadeBasic.
};

/// A scene's meshlets, in host or device memory. Instances are numbered as in the scene.
///
/// A primitive's id is 64 times its drawn meshlet plus its place in that meshlet. It does not
/// depend on the camera or on culling, so it settles ties in depth the same way every time.
struct Geometry {
    const Meshlet* meshlets = nullptr;
    const float* coordinates = nullptr;
    const uint32_t* corners = nullptr;     ///< 64 per meshlet: a byte for each corner's vertex.
    const uint32_t* primitives = nullptr;  ///< 64 per meshlet: the primitive's index in its mesh.
    const DrawnMesh* instances = nullptr;
    /// The instance that draws every 2^index_shift-th meshlet, and then the last instance.
    const uint32_t* instance_index = nullptr;
    uint32_t index_shift = 0;
    uint32_t instance_count = 0;
    uint32_t drawn_meshlets = 0;
};

TRIPTYCH_HOST_DEVICE inline uint32_t instance_of(const Geometry& geometry, uint32_t drawn_meshlet) {
    const uint32_t* range = geometry.instance_index + (drawn_meshlet >> geometry.index_shift);
    uint32_t first = range[0], last = range[1];
    while (first < last) {
        const uint32_t middle = (first + last + 1) / 2;
        if (geometry.instances[middle].first_drawn <= drawn_meshlet) {
            first = middle;
        } else {
            last = middle - 1;
        }
    }
    return first;
}

/// Where a primitive of this instance is in Geometry::corners and Geometry::primitives.
template <class Int>
TRIPTYCH_HOST_DEVICE inline Int slot_of(const DrawnMesh& instance, const Int& id) {
    const uint32_t offset = (instance.first_meshlet - instance.first_drawn) << meshlet_bits;
    if constexpr (std::is_integral_v<Int>) {
        return static_cast<Int>(static_cast<uint32_t>(id) + offset);
    } else {
        return id + static_cast<int32_t>(offset);
    }
}

template <class Int>
TRIPTYCH_HOST_DEVICE inline Int corner_vertex(const Int& corners, int corner) {
    return (corners >> (8 * corner)) & 0xff;
}

TRIPTYCH_HOST_DEVICE inline Vec3 meshlet_position(const Geometry& geometry, const Meshlet& meshlet,
                                                  uint32_t vertex) {
    const float* x = geometry.coordinates + meshlet.first_coordinate + vertex;
    return {x[0], x[meshlet.vertex_count], x[2 * meshlet.vertex_count]};
}

}  // namespace triptych::raster
