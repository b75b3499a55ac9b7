#include "render/raster/lighting/filter_probes.h"

#include <tbb/parallel_for.h>

namespace triptych::raster {
namespace {

/// Shares of the open sky.
constexpr float indoors = 0.12f, outdoors = 0.3f;

void add(Probe& sum, const Probe& probe, float share) {
    sum = {sum.sky + probe.sky * share, sum.bounced + probe.bounced * share,
           sum.weight + probe.weight * share, sum.bounced_from + probe.bounced_from * share};
}

std::array<int32_t, 6> neighbour_offsets(const Voxels& voxels) {
    const int32_t row = voxels.size.x, slab = row * voxels.size.y;
    return {-1, 1, -row, row, -slab, slab};
}

/// Replaces every probe but the outermost by `update(its index)`, all at once.
template <class Update>
void update_probes(const Voxels& voxels, std::vector<Probe>& probes, std::vector<Probe>& spare,
                   Update&& update) {
    tbb::parallel_for(1, voxels.size.z - 1, [&](int32_t z) {
        for (int32_t y = 1; y < voxels.size.y - 1; ++y) {
            const int32_t row = voxels.index({0, y, z});
            for (int32_t i = row + 1; i < row + voxels.size.x - 1; ++i) spare[i] = update(i);
        }
    });
    probes.swap(spare);
}

/// Gives up on small sealed hollows, as inside a thick wall, whose darkness nobody is meant to see.
void discard_hollows(const Voxels& voxels, std::vector<Probe>& probes) {
    const auto unlit = [&](int32_t i) {
        return probes[i].weight > 0.0f && probes[i].sky.w == 0.0f &&
               probes[i].bounced == Vec3(0.0f);
    };
    std::vector<bool> visited(probes.size());
    for (int32_t start = 0; start < static_cast<int32_t>(probes.size()); ++start) {
        if (visited[start] || !unlit(start)) continue;
        // The outermost cells see the sky, so the search never leaves the grid.
        std::vector<int32_t> hollow{start};
        visited[start] = true;
        for (size_t i = 0; i < hollow.size(); ++i) {
            for (const int32_t offset : neighbour_offsets(voxels)) {
                const int32_t next = hollow[i] + offset;
                if (visited[next] || !unlit(next)) continue;
                visited[next] = true;
                hollow.push_back(next);
            }
        }
        if (hollow.size() > probes.size() / 20) continue;
        for (const int32_t i : hollow) probes[i] = {};
    }
}

/// Spreads light into the cells that have none. Light from under an open sky counts in a wall only
/// where there is no other, so that none of it spreads through into a room.
void fill_solid_cells(const Voxels& voxels, float open_sky, std::vector<Probe>& probes,
                      std::vector<Probe>& spare) {
    constexpr int32_t passes = 4;
    constexpr float into_walls = 1e-7f, decay = 0.05f, faint = 0.03f;
    const std::array<int32_t, 6> offsets = neighbour_offsets(voxels);
    std::vector<Probe> spread = probes;
    for (int32_t pass = 0; pass < passes; ++pass) {
        update_probes(voxels, spread, spare, [&](int32_t i) {
            if (probes[i].weight > 0.0f) return probes[i];
            Probe sum;
            for (const int32_t offset : offsets) {
                const bool held_back =
                    voxels.walls[i] != 0 && probes[i + offset].sky.w > outdoors * open_sky;
                add(sum, spread[i + offset], held_back ? into_walls : decay);
            }
            return sum;
        });
    }
    for (size_t i = 0; i < probes.size(); ++i) {
        if (probes[i].weight == 0.0f && spread[i].weight > 1e-30f)
            add(probes[i], spread[i], faint / spread[i].weight);
    }
}

/// Voxels close the gaps that curtains, railings and arches leave, so some light is let through
/// them, but only between places that both see little sky.
void seep_indoors(const Voxels& voxels, float open_sky, std::vector<Probe>& probes,
                  std::vector<Probe>& spare) {
    constexpr int32_t passes = 4;
    const std::array<int32_t, 6> offsets = neighbour_offsets(voxels);
    const auto is_indoors = [&](const Probe& probe) {
        return probe.sky.w < indoors * open_sky * probe.weight;
    };
    for (int32_t pass = 0; pass < passes; ++pass) {
        update_probes(voxels, probes, spare, [&](int32_t i) {
            if (!is_indoors(probes[i])) return probes[i];
            Probe sum, mean;
            add(sum, probes[i], 2.0f / probes[i].weight);
            for (const int32_t offset : offsets) {
                const Probe& other = probes[i + offset];
                if (is_indoors(other))
                    add(sum, other, (other.weight > 0.5f ? 1.0f : 0.5f) / other.weight);
            }
            add(mean, sum, probes[i].weight / sum.weight);
            return mean;
        });
    }
}

}  // namespace

std::vector<uint32_t> outer_walls(const Voxels& voxels, float open_sky,
                                  const std::vector<Probe>& probes) {
    const std::array<int32_t, 6> offsets = neighbour_offsets(voxels);
    std::vector<uint32_t> walls(probes.size());
    for (const SolidVoxel& voxel : voxels.solids) {
        const int32_t i = voxels.index(voxel.cell);
        for (const int32_t offset : offsets) {
            if (probes[i + offset].sky.w > outdoors * open_sky) walls[i] = voxels.walls[i];
        }
    }
    return walls;
}

void filter_probes(const Voxels& voxels, float open_sky, std::vector<Probe>& probes) {
    constexpr int32_t passes_outdoors = 2, passes_indoors = 9;
    const std::array<int32_t, 6> offsets = neighbour_offsets(voxels);
    discard_hollows(voxels, probes);
    std::vector<Probe> spare = probes;

    // Where light comes through a few small openings, few of the directions find it.
    for (int32_t pass = 0; pass < passes_indoors; ++pass) {
        update_probes(voxels, probes, spare, [&](int32_t i) {
            if (probes[i].weight == 0.0f ||
                (pass >= passes_outdoors && probes[i].sky.w > indoors * open_sky))
                return probes[i];
            Probe sum = probes[i], mean;
            for (const int32_t offset : offsets) add(sum, probes[i + offset], 1.0f);
            add(mean, sum, 1.0f / sum.weight);
            return mean;
        });
    }

    fill_solid_cells(voxels, open_sky, probes, spare);
    seep_indoors(voxels, open_sky, probes, spare);
}

}  // namespace triptych::raster
