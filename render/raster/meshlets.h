#pragma once

#include <vector>

#include "kernels/raster/visibility/meshlet.h"
#include "render/scene/scene.h"

namespace triptych::raster {

/// Each run of this many meshlets of a mesh is compact too, and is culled as one on the CPU.
inline constexpr uint32_t group_meshlets = 32;

/// Where one mesh's meshlets and groups are.
struct MeshRange {
    uint32_t first_meshlet = 0;
    uint32_t meshlet_count = 0;
    uint32_t first_group = 0;
    Box bounds;

    uint32_t group_count() const { return divide_rounding_up(meshlet_count, group_meshlets); }
};

/// A scene cut into meshlets, in host memory. See Geometry for the arrays that kernels read.
struct Meshlets {
    /// Throws Error if the scene draws more primitives than an id can count.
    explicit Meshlets(const Scene& scene);

    /// For kernels wherever `place` puts the arrays (see InPlace).
    template <class Place>
    Geometry geometry(Place&& place) const {
        return {.meshlets = place(meshlets),
                .coordinates = place(coordinates),
                .corners = place(corners),
                .primitives = place(primitives),
                .instances = place(instances),
                .instance_index = place(instance_index),
                .index_shift = index_shift,
                .instance_count = static_cast<uint32_t>(instances.size()),
                .drawn_meshlets = drawn_meshlets};
    }

    size_t bytes() const;

    std::vector<Meshlet> meshlets;
    std::vector<float> coordinates;
    std::vector<uint32_t> corners;
    std::vector<uint32_t> primitives;
    std::vector<DrawnMesh> instances;
    std::vector<uint32_t> instance_index;
    uint32_t index_shift = 0;
    uint32_t drawn_meshlets = 0;

    std::vector<MeshRange> meshes;
    std::vector<uint32_t> instance_meshes;
    std::vector<Box> groups;
};

}  // namespace triptych::raster
