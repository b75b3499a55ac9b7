#include "kernels/bvh/gpu/box_test.cuh"
#include "kernels/bvh/walk.h"
#include "kernels/cuda/for_each.cuh"
#include "kernels/trace/queues.cuh"

namespace triptych {

void launch_probes(const GpuTraceJob& job, const PathBatch& batch, Counters* counters,
                   cudaStream_t stream) {
    cuda::for_each(batch.pixel_count, stream, [=] __device__(uint32_t index) {
        // The most general walk serves every tree.
        constexpr uint32_t features = bvh::filtered | bvh::instanced;
        const FilmView& film = job.film;
        const glm::uvec2 pixel =
            pixel_in_trace_order(batch.first_pixel + index, film.width, film.height);
        const Ray ray = camera_ray(job.context.camera, Vec2(pixel) + 0.5f);
        bvh::Stack stack;
        const auto [hit, tests] = bvh::trace_alone<features, bvh::DeviceBoxTest>(
            job.bvh, job.context.scene, ray, RayKind::probe, stack);
        film.at(pixel.x, pixel.y) = film.aov == Aov::cost
                                        ? cost_value(tests)
                                        : probe_value(job.context.scene, film.aov, ray, hit);
        if (index == 0) counters->other_rays = batch.pixel_count;
    });
}

}  // namespace triptych
