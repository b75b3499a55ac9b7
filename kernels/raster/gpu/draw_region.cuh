#pragma once

#include "kernels/raster/gpu/gpu_visibility.h"
#include "kernels/raster/visibility/cutout.h"

namespace triptych::raster {

inline constexpr int32_t warp_size = 32;
inline constexpr uint32_t whole_warp = 0xffffffffu;
inline constexpr int32_t region_side = 32;

__device__ inline int32_t lane_index() {
    return static_cast<int32_t>(threadIdx.x) % warp_size;
}

/// `Plain` kernels serve the passes that only keep the nearest fragment, seen in perspective.
template <bool Plain>
__device__ void write_fragment(const DrawCall& call, int32_t index, float depth, uint32_t id) {
    auto* keys = reinterpret_cast<unsigned long long*>(call.target.words);
    const unsigned long long key = fragment_key(depth, id);
    if constexpr (!Plain) {
        if (depth > call.view.eye_depth) return;
        if (call.pass == Pass::translucent && key >= call.ceiling.key(index)) return;
        if (call.pass == Pass::overdraw) {
            atomicAdd(keys + index, 1);
            return;
        }
    }
    atomicMax(keys + index, key);
}

/// One thread draws a footprint of a few samples.
template <bool Plain>
__device__ void draw_tiny(const DrawCall& call, const Footprint& f, uint32_t id) {
    const int32_t last_column = f.rect.x1 - f.rect.x0;
    const int32_t last_row = f.rect.y1 - f.rect.y0;
    const glm::ivec3 first(edge_at(f, 0, f.rect.x0, f.rect.y0), edge_at(f, 1, f.rect.x0, f.rect.y0),
                           edge_at(f, 2, f.rect.x0, f.rect.y0));
    // One loop, not two, so that lanes with rectangles of different shapes stay in step.
    for (int32_t column = 0, row = 0; row <= last_row;) {
        const auto edge = [&](int k) { return first[k] + f.a[k] * column + f.b[k] * row; };
        if ((edge(0) | edge(1) | edge(2)) >= 0) {
            write_fragment<Plain>(call,
                                  call.target.layout.index(f.rect.x0 + column, f.rect.y0 + row),
                                  depth_at(f, to_float(column), to_float(row)), id);
        }
        if (column++ == last_column) {
            column = 0;
            ++row;
        }
    }
}

/// A warp draws one region in stamps of 8x4 samples. First each lane tries to reject one of the
/// 32 stamps; then the lanes go through the rest together, one sample each.
template <bool Plain>
__device__ void draw_region(const DrawCall& call, const Footprint& f, const RegionJob& job) {
    constexpr int32_t stamp_width = 8, stamp_height = 4;
    const int32_t lane = lane_index();
    const glm::ivec3 first(edge_at(f, 0, job.x, job.y), edge_at(f, 1, job.x, job.y),
                           edge_at(f, 2, job.x, job.y));
    const auto stamp_corner = [](int32_t stamp) {
        return glm::ivec2((stamp & 3) * stamp_width, (stamp >> 2) * stamp_height);
    };
    const auto edge = [&](int k, glm::ivec2 at) {
        return first[k] + f.a[k] * at.x + f.b[k] * at.y;
    };

    const glm::ivec2 corner = stamp_corner(lane);
    const auto highest = [&](int k) {
        return edge(k, corner) + edge_rise(f, k, stamp_width, stamp_height);
    };
    const glm::ivec2 begin(f.rect.x0 - job.x, f.rect.y0 - job.y);
    const glm::ivec2 last(f.rect.x1 - job.x, f.rect.y1 - job.y);
    uint32_t stamps = __ballot_sync(whole_warp, (highest(0) | highest(1) | highest(2) |
                                                 (last.x - corner.x) | (last.y - corner.y)) >= 0);
    if (stamps == 0) return;

    // Lanes are in the order of memory: two blocks of 4x4 side by side.
    const glm::ivec2 in_stamp((lane & 3) + (lane >> 4) * block_side, (lane >> 2) & 3);
    const BlockLayout layout = call.target.layout;
    const int32_t first_index = layout.index<int32_t>(job.x, job.y) + lane;
    const auto for_each_fragment = [&](auto&& keeps) {
        while (stamps != 0) {
            const int32_t stamp = 31 - __clz(static_cast<int32_t>(stamps));
            stamps ^= 1u << stamp;
            const glm::ivec2 at = stamp_corner(stamp) + in_stamp;
            const glm::ivec2 within = at - begin;
            if ((edge(0, at) | edge(1, at) | edge(2, at) | within.x | within.y | (last.x - at.x) |
                 (last.y - at.y)) < 0)
                continue;
            const int32_t index =
                first_index +
                ((stamp >> 2) * layout.blocks_per_row + (stamp & 3) * 2) * block_pixels;
            const Vec2 position(within);
            const float depth = depth_at(f, position.x, position.y);
            if (keeps(position)) write_fragment<Plain>(call, index, depth, job.id);
        }
    };
    if (job.cutout_instance == no_cutout) {
        for_each_fragment([](Vec2) { return true; });
    } else {
        const Cutout cutout(call, job.cutout_instance, job.id, {f.rect.x0, f.rect.y0});
        for_each_fragment([&](Vec2 position) { return cutout.keeps(position.x, position.y); });
    }
}

}  // namespace triptych::raster
