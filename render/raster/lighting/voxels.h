#pragma once

#include <span>

#include "kernels/raster/lighting/lamp.h"
#include "render/raster/meshlets.h"
#include "render/scene/scene_tables.h"

namespace triptych::raster {

/// A cell with enough surface in it to stop light.
struct SolidVoxel {
    glm::ivec3 cell;
    Vec3 albedo;
    Vec3 emission;
    Vec3 emits_towards;  ///< The mean normal of what glows on one side only.
    Vec3 facing;         ///< Its surfaces' area, seen along each axis.
};

/// A scene as a coarse grid, of about the same number of cells whatever the scene.
struct Voxels {
    static constexpr int32_t empty = -1;

    /// The light of `lamps` is left out of the emission.
    Voxels(const SceneTables& tables, const Meshlets& meshlets, std::span<const Lamp> lamps);

    int32_t index(glm::ivec3 cell) const { return (cell.z * size.y + cell.y) * size.x + cell.x; }
    Vec3 centre(glm::ivec3 cell) const { return origin + Vec3(cell) * spacing; }

    bool holds(glm::ivec3 cell) const {
        return glm::all(glm::lessThan(glm::uvec3(cell), glm::uvec3(size)));
    }

    glm::ivec3 size{0};  ///< With empty cells all round.
    Vec3 origin{0.0f};
    float spacing = 1.0f;
    std::vector<int32_t> solid_index;  ///< For each cell: its place in `solids`, or `empty`.
    std::vector<SolidVoxel> solids;
    std::vector<uint32_t> walls;  ///< For each cell: see LightVolume::walls.
};

}  // namespace triptych::raster
