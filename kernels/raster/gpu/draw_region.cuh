#pragma once

#include "kernels/raster/gpu/gpu_visibility.h"
#include "kernels/raster/visibility/cutout.h"

namespace triptych::raster {

inline constexpr int32_t warp_size = 32;
inline constexpr uint32_t whole_warp = 0xffffffffu;
inline constexpr int32_t tiny_side = 8;
inline constexpr int32_t region_side = 32;
inline constexpr int32_t job_side = 2 * region_side;
static_assert(region_side <= max_edge_steps);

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

/// One thread draws a footprint of at most tiny_side by tiny_side samples. It finds them all
/// first, so that the lanes of a warp, whose triangles differ, write their fragments together.
template <bool Plain>
__device__ void draw_tiny(const DrawCall& call, const Footprint& f, uint32_t id) {
    const uint32_t columns = (2u << (f.rect.x1 - f.rect.x0)) - 1;
    glm::ivec3 first(edge_at(f, 0, f.rect.x0, f.rect.y1), edge_at(f, 1, f.rect.x0, f.rect.y1),
                     edge_at(f, 2, f.rect.x0, f.rect.y1));
    uint64_t covered = 0;
#pragma unroll 1
    for (int32_t y = f.rect.y1; y >= f.rect.y0; --y) {
        uint32_t outside = 0;
        for (int32_t column = tiny_side - 1; column >= 0; --column) {
            const auto edge = [&](int k) { return first[k] + f.a[k] * column; };
            outside = __funnelshift_l(edge(0) | edge(1) | edge(2), outside, 1);
        }
        covered = covered << tiny_side | (~outside & columns);
        first -= glm::ivec3(f.b[0], f.b[1], f.b[2]);
    }
    while (covered != 0) {
        const auto bit = static_cast<uint32_t>(63 - __clzll(static_cast<int64_t>(covered)));
        covered ^= uint64_t{1} << bit;
        const glm::ivec2 at(bit % tiny_side, bit / tiny_side);
        write_fragment<Plain>(call, call.target.layout.index(f.rect.x0 + at.x, f.rect.y0 + at.y),
                              depth_at(f, to_float(at.x), to_float(at.y)), id);
    }
}

/// A footprint as seen from the corner of one region.
struct alignas(16) Region {
    glm::ivec3 a;
    int32_t first_index;  ///< In the target.
    glm::ivec3 b;
    uint32_t id;
    glm::ivec3 c;
    uint32_t cutout_instance;
    DepthPlane plane;
    Rect rect;
    glm::ivec2 origin;  ///< Of the footprint's rectangle, in the picture.

    __device__ int32_t edges_at(int32_t x, int32_t y, glm::ivec3 offset = glm::ivec3(0)) const {
        const glm::ivec3 edges = c + a * x + b * y + offset;
        return edges.x | edges.y | edges.z;
    }

    /// False if a block of samples is certainly not covered.
    __device__ bool may_cover(int32_t x, int32_t y, int32_t width, int32_t height) const {
        const glm::ivec3 rise = glm::max(a, 0) * (width - 1) + glm::max(b, 0) * (height - 1);
        return (edges_at(x, y, rise) | (rect.x1 - x) | (rect.y1 - y)) >= 0;
    }
};

/// `part` picks one of the job's four regions.
__device__ inline Region region_of(const DrawCall& call, const Footprint& f, const RegionJob& job,
                                   uint32_t part) {
    const int32_t x = job.x + part % 2 * region_side, y = job.y + part / 2 * region_side;
    return {{f.a[0], f.a[1], f.a[2]},
            call.target.layout.index(x, y),
            {f.b[0], f.b[1], f.b[2]},
            job.id,
            {edge_at(f, 0, x, y), edge_at(f, 1, x, y), edge_at(f, 2, x, y)},
            job.cutout_instance,
            f,
            {f.rect.x0 - x, f.rect.y0 - y, f.rect.x1 - x, f.rect.y1 - y},
            {f.rect.x0, f.rect.y0}};
}

/// A warp draws one region in stamps of 8x4 samples. First each lane tries to reject one of the
/// 32 stamps; then the lanes go through the rest together, one sample each.
template <bool Plain>
__device__ void draw_region(const DrawCall& call, const Region& region) {
    constexpr int32_t stamp_width = 8, stamp_height = 4, across = region_side / stamp_width;
    const int32_t lane = lane_index();
    uint32_t stamps = __ballot_sync(
        whole_warp, region.may_cover(lane % across * stamp_width, lane / across * stamp_height,
                                     stamp_width, stamp_height));
    // Lanes are in the order of memory: two blocks of 4x4 side by side.
    const int32_t x = (lane & 3) + (lane >> 4) * block_side;
    int32_t y = (lane >> 2) & 3;
    int32_t index = region.first_index + lane;
    const float column = to_float(x - region.rect.x0);
    const auto for_each_fragment = [&](auto&& keeps) {
        for (; stamps != 0; stamps >>= across) {
            const bool row_inside = y >= region.rect.y0 && y <= region.rect.y1;
            const float row = to_float(y - region.rect.y0);
#pragma unroll
            for (int32_t i = 0; i < across; ++i) {
                const int32_t left = i * stamp_width;
                const bool inside =
                    row_inside && x + left >= region.rect.x0 && x + left <= region.rect.x1;
                if ((stamps >> i & 1) == 0) continue;
                const float depth = depth_at(region.plane, column + to_float(left), row);
                if (inside && region.edges_at(x + left, y) >= 0 &&
                    keeps(column + to_float(left), row))
                    write_fragment<Plain>(call, index + i * warp_size, depth, region.id);
            }
            y += stamp_height;
            index += call.target.layout.blocks_per_row * block_pixels;
        }
    };
    if (region.cutout_instance == no_cutout) {
        for_each_fragment([](float, float) { return true; });
    } else {
        const Cutout cutout(call, region.cutout_instance, region.id, region.origin);
        for_each_fragment([&](float at_x, float at_y) { return cutout.keeps(at_x, at_y); });
    }
}

}  // namespace triptych::raster
