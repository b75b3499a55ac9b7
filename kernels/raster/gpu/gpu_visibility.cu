#include "kernels/raster/gpu/gpu_visibility.h"

#include <algorithm>

#include "kernels/raster/gpu/draw_meshlet.cuh"

namespace triptych::raster {
namespace {

constexpr uint32_t block_warps = 4;
constexpr uint32_t block_threads = block_warps * warp_size;
constexpr uint32_t resident_blocks = 8;

/// Two-pass occlusion culling that remembers nothing per meshlet. The first pass draws whatever
/// was not hidden in the last picture. The second repeats that test to find the rest, and draws
/// those that the first pass's depths do not hide. A useless history costs time, never pixels.
struct Occluders {
    DepthPyramid last_picture;
    DepthPyramid first_pass;  ///< None during the first pass.
};

__device__ bool needs_drawing(const DrawCall& call, const Occluders& occluders,
                              const DrawnMesh& instance, uint32_t drawn_meshlet) {
    if (!call.draws(instance)) return false;
    if (!call.culling) return true;
    const Meshlet meshlet =
        call.geometry.meshlets[drawn_meshlet - instance.first_drawn + instance.first_meshlet];
    const auto project = [&](const View& view) {
        return project_box<float>(view, clip_transform(view, instance.to_world), meshlet.centre,
                                  meshlet.half_extent, reach_pixels(instance));
    };
    const ScreenBounds<float> bounds = project(call.view);
    if (bounds.rect.empty() || occluders.first_pass.hides(bounds)) return false;
    if (!occluders.last_picture.texels) return true;

    // A box that fell between the last picture's samples goes by the samples next to it.
    ScreenBounds<float> before = project(occluders.last_picture.view);
    if (before.rect.x0 == before.rect.x1 + 1 && before.rect.x1 >= 0) --before.rect.x0;
    if (before.rect.y0 == before.rect.y1 + 1 && before.rect.y1 >= 0) --before.rect.y0;
    return occluders.last_picture.hides(before) == (occluders.first_pass.texels != nullptr);
}

/// Each warp culls `per_warp` meshlets, one to a lane, and then draws the survivors in turn.
template <bool Plain>
__global__ void __launch_bounds__(block_threads, resident_blocks)
    draw_meshlets(const __grid_constant__ DrawCall call,
                  const __grid_constant__ Occluders occluders, const RegionQueue queue,
                  uint32_t per_warp) {
    __shared__ std::array<SnappedVertices, block_warps> vertices;
    const uint32_t warp = threadIdx.x / warp_size;
    const uint32_t first = (blockIdx.x * block_warps + warp) * per_warp;
    const uint32_t mine = first + lane_index();
    uint32_t instance = 0;
    bool needed = lane_index() < per_warp && mine < call.geometry.drawn_meshlets;
    if (needed) {
        instance = instance_of(call.geometry, mine);
        needed = needs_drawing(call, occluders, call.geometry.instances[instance], mine);
    }
    for_each_lane_where(needed, [&](int32_t lane) {
        draw_meshlet<Plain>(call, queue, from_lane(instance, lane), first + lane, vertices[warp]);
    });
}

template <bool Plain>
__global__ void __launch_bounds__(block_threads, resident_blocks)
    draw_regions(const __grid_constant__ DrawCall call, const RegionQueue queue) {
    const auto count = static_cast<uint32_t>(
        min(queue.state->reserved >> RegionQueueState::footprint_bits, queue.state->job_limit));
    __shared__ std::array<std::array<Region, warp_size>, block_warps> placed;
    auto& regions = placed[threadIdx.x / warp_size];

    // Each lane fetches and tries to reject a region; then the warp draws the rest in turn.
    // Neighbouring jobs cost about the same, so they go to different multiprocessors.
    const uint32_t warps = gridDim.x * block_warps;
    for (uint32_t first = threadIdx.x / warp_size * gridDim.x + blockIdx.x; first < 4 * count;
         first += warps * warp_size) {
        const uint32_t mine = first + lane_index() * warps;
        bool needed = mine < 4 * count;
        __syncwarp();
        if (needed) {
            const RegionJob job = queue.jobs[mine % count];
            const Footprint f = queue.footprints[job.footprint];
            const Region region = region_of(call, f, job, mine / count);
            needed = region.may_cover(0, 0, region_side, region_side);
            regions[lane_index()] = region;
        }
        __syncwarp();
        for_each_lane_where(needed,
                            [&](int32_t lane) { draw_region<Plain>(call, Region(regions[lane])); });
    }
}

__global__ void clear(uint4* keys, size_t count, RegionQueueState* states) {
    const size_t first = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (first < 2) states[first] = {0, ~0ull};
    for (size_t i = first; i < count; i += size_t{gridDim.x} * blockDim.x) keys[i] = {};
}

/// A block of 16x16 threads reduces 64x64 pixels.
__global__ void reduce_depths(const VisibilityBuffer buffer, const DepthPyramid pyramid) {
    constexpr int32_t side = 16;
    __shared__ float farthest[side][side];
    const glm::ivec2 thread(threadIdx.x, threadIdx.y), block(blockIdx.x, blockIdx.y);
    const glm::ivec2 corner = (block * side + thread) * block_side;
    float depth = infinity;
    if (corner.x < pyramid.view.width && corner.y < pyramid.view.height) {
        const auto* pairs = reinterpret_cast<const float4*>(buffer.words) +
                            buffer.layout.index(corner.x, corner.y) / 2;
        for (int32_t i = 0; i < block_pixels / 2; ++i) {
            const float4 pair = pairs[i];
            depth = min_of(depth, min_of(pair.y, pair.w));
        }
    }
    for (int32_t level = 0; (side >> level) > 0; ++level) {
        const int32_t step = 1 << level;
        if (((thread.x | thread.y) & (step - 1)) == 0) {
            const glm::ivec2 other = thread + step / 2;
            if (level > 0) {
                depth = min_of(min_of(depth, farthest[other.y][other.x]),
                               min_of(farthest[thread.y][other.x], farthest[other.y][thread.x]));
            }
            farthest[thread.y][thread.x] = depth;
            const glm::ivec2 texel = (block * side + thread) >> level;
            pyramid.at(DepthPyramid::finest_bits + level, texel.x, texel.y) = depth;
        }
        __syncthreads();
    }
}

template <bool Plain>
void launch_pass(const DrawCall& call, const Occluders& occluders, const RegionQueue& queue,
                 uint32_t multiprocessors, cudaStream_t stream) {
    // A small scene needs a warp for every meshlet to fill the GPU; a large one culls 32 at once.
    const uint32_t resident = multiprocessors * resident_blocks;
    const uint32_t meshlets = call.geometry.drawn_meshlets;
    const uint32_t per_warp = std::clamp(meshlets / (4 * resident * block_warps), 1u, 32u);
    draw_meshlets<Plain>
        <<<divide_rounding_up(meshlets, per_warp * block_warps), block_threads, 0, stream>>>(
            call, occluders, queue, per_warp);
    draw_regions<Plain><<<resident, block_threads, 0, stream>>>(call, queue);
    cuda::check_launch();
}

}  // namespace

GpuVisibility::GpuVisibility(GpuTuning tuning) : tuning_(tuning) {
    int device = 0, count = 0;
    cuda::check(cudaGetDevice(&device));
    cuda::check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
    multiprocessors_ = static_cast<uint32_t>(count);
}

RegionQueue GpuVisibility::reserve_queue(const View& view) {
    constexpr size_t most_footprints = 1 << 20;
    constexpr size_t jobs_per_footprint = 2;
    const size_t pixels = std::max<size_t>(size_t{1} * view.width * view.height, 1 << 20);
    const size_t wanted = std::min(pixels / tuning_.pixels_per_queued_footprint, most_footprints);
    footprints_.reserve(wanted);
    jobs_.reserve(wanted * jobs_per_footprint);
    return {states_.data(), footprints_.data(), jobs_.data(),
            static_cast<uint32_t>(footprints_.size()), static_cast<uint32_t>(jobs_.size())};
}

DepthPyramid GpuVisibility::build_pyramid(const DrawCall& call, cudaStream_t stream) {
    cuda::Buffer<float>& spare = pyramids_[history_.texels == pyramids_[0].data() ? 1 : 0];
    DepthPyramid pyramid{.view = call.view};
    spare.reserve(pyramid.size());
    pyramid.texels = spare.data();
    reduce_depths<<<dim3(pyramid.columns(), pyramid.rows()), dim3(16, 16), 0, stream>>>(call.target,
                                                                                        pyramid);
    cuda::check_launch();
    return pyramid;
}

void GpuVisibility::draw(const DrawCall& call, cudaStream_t stream) {
    RegionQueue queue = reserve_queue(call.view);
    const size_t key_pairs = call.pass == Pass::translucent ? 0 : call.target.layout.size() / 2;
    clear<<<multiprocessors_ * 4, 512, 0, stream>>>(reinterpret_cast<uint4*>(call.target.words),
                                                    key_pairs, states_.data());
    cuda::check_launch();
    if (call.geometry.drawn_meshlets == 0) return;

    const bool keeps_nearest = call.pass != Pass::translucent && call.pass != Pass::overdraw;
    const auto launch =
        keeps_nearest && !call.view.orthographic ? launch_pass<true> : launch_pass<false>;
    if (!call.culling || !keeps_nearest || call.pass == Pass::shadow ||
        call.geometry.drawn_meshlets < tuning_.occlusion_threshold) {
        launch(call, {}, queue, multiprocessors_, stream);
        return;
    }
    launch(call, {history_, {}}, queue, multiprocessors_, stream);
    // The second pass adds few occluders, so this pyramid serves the next picture too.
    const DepthPyramid first_pass = build_pyramid(call, stream);
    ++queue.state;
    if (history_.texels) launch(call, {history_, first_pass}, queue, multiprocessors_, stream);
    history_ = first_pass;
}

size_t GpuVisibility::bytes() const {
    return footprints_.bytes() + jobs_.bytes() + pyramids_[0].bytes() + pyramids_[1].bytes();
}

}  // namespace triptych::raster
