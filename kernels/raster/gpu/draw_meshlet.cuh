#pragma once

#include "kernels/raster/gpu/draw_region.cuh"

namespace triptych::raster {

/// A warp's shared memory.
struct SnappedVertices {
    std::array<int32_t, max_meshlet_vertices> x, y;
    std::array<float, max_meshlet_vertices> depth;

    __device__ ScreenVertex<float> operator[](uint32_t i) const { return {x[i], y[i], depth[i]}; }
};

/// The jobs that tile a footprint, starting at the corner of a block.
struct Jobs {
    RegionJob first;
    uint32_t columns = 0;
    uint32_t count = 0;

    __device__ RegionJob operator[](uint32_t index) const {
        // Exact for the 2^16 jobs of the largest picture, and far quicker than integer division.
        const auto row =
            static_cast<uint32_t>((static_cast<float>(index) + 0.5f) / static_cast<float>(columns));
        RegionJob job = first;
        job.x += (index - row * columns) * job_side;
        job.y += row * job_side;
        return job;
    }
};

__device__ inline Jobs jobs_of(const Rect& rect, uint32_t id, uint32_t cutout_instance) {
    const int32_t x = rect.x0 & -block_side, y = rect.y0 & -block_side;
    const uint32_t columns = static_cast<uint32_t>(rect.x1 - x) / job_side + 1;
    return {{0, static_cast<uint16_t>(x), static_cast<uint16_t>(y), id, cutout_instance},
            columns,
            columns * (static_cast<uint32_t>(rect.y1 - y) / job_side + 1)};
}

template <class T>
__device__ T from_lane(const T& value, int32_t lane) {
    auto words = bits_as<std::array<uint32_t, sizeof(T) / 4>>(value);
    for (uint32_t& word : words) word = __shfl_sync(whole_warp, word, lane);
    return bits_as<T>(words);
}

template <class Body>
__device__ void for_each_lane_where(bool condition, Body&& body) {
    for (uint32_t lanes = __ballot_sync(whole_warp, condition); lanes != 0; lanes &= lanes - 1)
        body(__ffs(static_cast<int32_t>(lanes)) - 1);
}

// The next two are rare, and kept out of line so that their registers do not limit the kernel.

__device__ __noinline__ inline void draw_unqueued(const DrawCall& call, Footprint f, Jobs jobs) {
    for_each_lane_where(jobs.count > 0, [&](int32_t lane) {
        const Footprint footprint = from_lane(f, lane);
        const Jobs theirs = from_lane(jobs, lane);
        for (uint32_t i = 0; i < 4 * theirs.count; ++i)
            draw_region<false>(call, region_of(call, footprint, theirs[i / 4], i % 4));
    });
}

__device__ __noinline__ inline Footprint footprint_from_positions(const DrawCall& call,
                                                                  const DrawnMesh& instance,
                                                                  Meshlet meshlet, uint32_t corners,
                                                                  ScreenTriangle<float> snapped) {
    Footprint f;
    if (!set_up_from_positions(call, instance, meshlet, corners, snapped, f))
        f.rect = {0, 0, -1, -1};
    return f;
}

/// Every lane calls this; those with nothing to queue have no jobs.
__device__ inline void enqueue(const DrawCall& call, const RegionQueue& queue, const Footprint& f,
                               Jobs jobs) {
    constexpr uint32_t footprint_bits = RegionQueueState::footprint_bits;
    constexpr uint32_t most_written_alone = 4;
    const int32_t lane = lane_index();
    const uint32_t queuing = __ballot_sync(whole_warp, jobs.count > 0);
    if (queuing == 0) return;
    uint32_t jobs_so_far = jobs.count;
    for (int32_t step = 1; step < warp_size; step *= 2) {
        const uint32_t earlier = __shfl_up_sync(whole_warp, jobs_so_far, step);
        if (lane >= step) jobs_so_far += earlier;
    }
    const uint64_t job_count = from_lane(jobs_so_far, warp_size - 1);
    uint64_t start = 0;
    if (lane == 0)
        start = atomicAdd(&queue.state->reserved, job_count << footprint_bits | __popc(queuing));
    start = from_lane(start, 0);
    const uint64_t first_job = start >> footprint_bits;
    const auto first_footprint = static_cast<uint32_t>(start % (1 << footprint_bits));
    if (first_job + job_count > queue.job_capacity ||
        first_footprint + __popc(queuing) > queue.footprint_capacity) {
        if (lane == 0) atomicMin(&queue.state->job_limit, first_job);
        draw_unqueued(call, f, jobs);
        return;
    }

    const uint32_t my_first_job = static_cast<uint32_t>(first_job) + jobs_so_far - jobs.count;
    jobs.first.footprint = first_footprint + __popc(queuing & ((1u << lane) - 1));
    if (jobs.count > 0) queue.footprints[jobs.first.footprint] = f;
    if (jobs.count <= most_written_alone) {
        for (uint32_t i = 0; i < jobs.count; ++i) queue.jobs[my_first_job + i] = jobs[i];
    }
    for_each_lane_where(jobs.count > most_written_alone, [&](int32_t owner) {
        const Jobs theirs = from_lane(jobs, owner);
        RegionJob* slots = queue.jobs + from_lane(my_first_job, owner);
        for (uint32_t i = lane; i < theirs.count; i += warp_size) slots[i] = theirs[i];
    });
}

/// A warp transforms each of a meshlet's vertices once, and then takes a primitive per lane.
template <bool Plain>
__device__ void draw_meshlet(const DrawCall& call, const RegionQueue& queue,
                             uint32_t instance_index, uint32_t drawn_meshlet,
                             SnappedVertices& vertices) {
    const int32_t lane = lane_index();
    const DrawnMesh& instance = call.geometry.instances[instance_index];
    const uint32_t stored = drawn_meshlet - instance.first_drawn + instance.first_meshlet;
    const Meshlet meshlet = call.geometry.meshlets[stored];
    const uint32_t* all_corners = call.geometry.corners + size_t{stored} * meshlet_primitives;
    const glm::uvec2 my_corners(all_corners[lane], all_corners[lane + warp_size]);
    const bool triangles = instance.corners == 3;
    const bool tests_alpha = call.tests_alpha(instance);
    const Winding culled = call.culled(instance);

    __syncwarp();
    const Affine to_clip = clip_transform(call.view, instance.to_world);
    for (uint32_t i = lane; i < meshlet.vertex_count; i += warp_size) {
        const auto vertex =
            snap(call.view, apply<float>(to_clip, meshlet_position(call.geometry, meshlet, i)));
        vertices.x[i] = vertex.x;
        vertices.y[i] = vertex.y;
        vertices.depth[i] = vertex.depth;
    }
    __syncwarp();

#pragma unroll 1
    for (uint32_t first = 0; first < meshlet.primitive_count; first += warp_size) {
        const uint32_t corners = first == 0 ? my_corners.x : my_corners.y;
        const ScreenTriangle<float> snapped{vertices[corner_vertex(corners, 0)],
                                            vertices[corner_vertex(corners, 1)],
                                            vertices[corner_vertex(corners, 2)]};
        Footprint f;
        bool visible = first + lane < meshlet.primitive_count;
        if (visible && triangles && !has_unsnapped_vertex(snapped)) {
            f.rect = overlap(samples_around(snapped), whole_picture(call.view));
            visible = !f.rect.empty() && set_up_triangle(snapped, culled, f);
        } else if (visible) {
            f = footprint_from_positions(call, instance, meshlet, corners, snapped);
            visible = !f.rect.empty();
        }

        Jobs jobs;
        if (visible) {
            const uint32_t id = drawn_meshlet * meshlet_primitives + first + lane;
            if (max_of(f.rect.x1 - f.rect.x0, f.rect.y1 - f.rect.y0) < tiny_side && !tests_alpha) {
                draw_tiny<Plain>(call, f, id);
            } else {
                jobs = jobs_of(f.rect, id, tests_alpha ? instance_index : no_cutout);
            }
        }
        enqueue(call, queue, f, jobs);
    }
}

}  // namespace triptych::raster
