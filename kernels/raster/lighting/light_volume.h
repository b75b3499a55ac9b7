#pragma once

#include "kernels/raster/lanes.h"

namespace triptych::raster {

/// The soft light in one cell of empty space. A surface with normal n receives the mean radiance
/// `bounced` times (1 + dot(bounced_from, n) / average(bounced)), and of the environment the share
/// dot(sky, (n, 1)) / dot(LightVolume::open_sky, (n, 1)). All are multiplied by `weight`,
/// which is next to nothing in a cell with geometry.
struct alignas(16) Probe {
    Vec4 sky{0.0f};
    Vec3 bounced{0.0f};
    float weight = 0.0f;
    Vec3 bounced_from{0.0f};
};

/// A grid of probes around the scene: shadowed sky light and light that has bounced.
struct LightVolume {
    const Probe* probes = nullptr;  ///< Null if the sky is taken to be open everywhere.
    /// For each cell, a byte for each axis: zero, or where a wall across that axis is in the cell,
    /// from 1 to 255.
    const uint32_t* walls = nullptr;
    glm::ivec3 size{0};
    Vec3 origin{0.0f};  ///< Of the first probe.
    float spacing = 1.0f;
    Vec4 open_sky{0.0f, 0.0f, 0.0f, 1.0f};
};

/// Voxels are fatter than the surfaces that they stand for, and hide a little too much sky.
inline constexpr float voxel_allowance = 1.15f;

/// A probe in each lane.
template <class F>
struct Surroundings {
    Triple<F> sky_from;
    F sky;
    Triple<F> bounced;
    Triple<F> bounced_from;

    /// `environment` is what an open sky would give from around `direction`.
    TRIPTYCH_HOST_DEVICE Triple<F> radiance(const LightVolume& volume, const Triple<F>& direction,
                                            const Triple<F>& environment) const {
        const F open = dot(Triple<F>(Vec3(volume.open_sky)), direction) + volume.open_sky.w;
        const F seen = clamp_to_unit((sky + dot(sky_from, direction)) / max_of(open, F(0.05f)));
        const F mean = max_of((bounced.x + bounced.y + bounced.z) * (1.0f / 3.0f), F(1e-30f));
        // A linear term can swing below zero, though some light comes wherever the sky is hidden.
        const F least = (F(1.0f) - seen) * 0.2f;
        const Triple<F> from_scene =
            bounced * max_of(dot(bounced_from, direction) / mean + 1.0f, least);
        // The voxels that wrongly hide this sky also sent light, so only one of the two can count.
        const Triple<F> hidden = environment * (min_of(seen * voxel_allowance, F(1.0f)) - seen);
        return environment * seen + Triple<F>(max_of(from_scene.x, hidden.x),
                                              max_of(from_scene.y, hidden.y),
                                              max_of(from_scene.z, hidden.z));
    }
};

template <class F>
TRIPTYCH_HOST_DEVICE inline IntOf<F> cell_index(const LightVolume& volume, const Triple<F>& cell) {
    return to_int((cell.z * to_float(volume.size.y) + cell.y) * to_float(volume.size.x) + cell.x);
}

/// Where to read the grid, in cells, for a `visible` point that would like to read at `wanted`.
/// That is kept on the same side of any wall: in the corner of a room, the
/// probes on the other side would let in the sky.
template <class F>
TRIPTYCH_HOST_DEVICE inline Triple<F> clear_of_walls(const LightVolume& volume,
                                                     const Triple<F>& visible, Triple<F> wanted) {
    const Vec3 last = Vec3(volume.size) - 1.001f;
    const auto within_grid = [&](const Triple<F>& p) {
        return Triple<F>(clamp_to(p.x, 0.0f, last.x), clamp_to(p.y, 0.0f, last.y),
                         clamp_to(p.z, 0.0f, last.z));
    };
    const auto avoid_walls_at = [&](const Triple<F>& p) {
        const Triple<F> cell(floor_of(p.x + 0.5f), floor_of(p.y + 0.5f), floor_of(p.z + 0.5f));
        const IntOf<F> walls = gather(volume.walls, cell_index(volume, cell));
        if (!any_of(walls > 0)) return;
        const auto moved = [&](const F& from, const F& to, const F& centre, int32_t axis) {
            const F byte = to_float((walls >> (8 * axis)) & 0xff);
            const auto above = (from - centre) * 254.0f + 128.0f > byte;
            return select(byte > 0.0f,
                          select(above, max_of(to, centre + 0.5f), min_of(to, centre - 0.5f)), to);
        };
        wanted = {moved(visible.x, wanted.x, cell.x, 0), moved(visible.y, wanted.y, cell.y, 1),
                  moved(visible.z, wanted.z, cell.z, 2)};
    };
    avoid_walls_at(within_grid(visible));
    avoid_walls_at(within_grid(wanted));
    return within_grid(wanted);
}

/// Reads a cell away from the surface, and passes over cells with geometry, so that no light comes
/// from the other side of a wall.
template <class F>
TRIPTYCH_HOST_DEVICE inline Surroundings<F> surroundings_at(const LightVolume& volume,
                                                            const Triple<F>& position,
                                                            const Triple<F>& normal,
                                                            const Triple<F>& to_eye) {
    const Triple<F> zero(F(0.0f));
    if (!volume.probes) return {Vec3(volume.open_sky), volume.open_sky.w, zero, zero};
    const Triple<F> at = (position - volume.origin) * F(1.0f / volume.spacing);
    const Triple<F> inside = clear_of_walls(volume, at + to_eye * F(0.2f) + normal * F(0.03f),
                                            at + normal + to_eye * F(0.4f));
    const Triple<F> cell(floor_of(inside.x), floor_of(inside.y), floor_of(inside.z));
    const Triple<F> next = inside - cell;

    Surroundings<F> sum{zero, 0.0f, zero, zero};
    F total = 1e-20f;
    for_each_distinct(cell_index(volume, cell), [&](int32_t first, const MaskOf<F>& here) {
        const F counted = select(here, F(1.0f), F(0.0f));
        const auto add = [&](const Probe probe, const F& share) {
            sum.sky_from += Triple<F>(Vec3(probe.sky)) * share;
            sum.sky = sum.sky + share * probe.sky.w;
            sum.bounced += Triple<F>(probe.bounced) * share;
            sum.bounced_from += Triple<F>(probe.bounced_from) * share;
            total = total + share * probe.weight;
        };
        for (int32_t k = 0; k < 4; ++k) {
            const Probe* pair =
                volume.probes + first + ((k >> 1) * volume.size.y + (k & 1)) * volume.size.x;
            const F share =
                counted * (k & 1 ? next.y : F(1.0f) - next.y) * (k & 2 ? next.z : F(1.0f) - next.z);
            add(pair[0], share - share * next.x);
            add(pair[1], share * next.x);
        }
    });
    const F scale = F(1.0f) / total;
    return {sum.sky_from * scale, sum.sky * scale, sum.bounced * scale, sum.bounced_from * scale};
}

}  // namespace triptych::raster
