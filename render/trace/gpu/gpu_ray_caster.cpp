#include "kernels/bvh/gpu/device_bvh.h"
#include "kernels/bvh/gpu/trace_rays.h"
#include "kernels/cuda/stream.h"
#include "render/core/median_time.h"
#include "render/scene/gpu/device_scene.h"
#include "render/trace/ray_caster.h"
#include "render/trace/tree_plan.h"

namespace triptych {
namespace {

class GpuRayCaster final : public RayCaster {
public:
    explicit GpuRayCaster(const std::shared_ptr<const Scene>& scene)
        : tables_(scene, Mipmaps::no), device_(tables_, TextureUnits::no) {
        // Several builds, since the first also loads the kernels and allocates.
        const bvh::TreePlan plan =
            plan_trees(tables_, device_.view(), bvh::DeviceBvh::max_repeated_triangles);
        build_seconds_ = median_seconds(5, [&] { bvh_.build(plan, stream_); });
        bvh_.release_scratch();
    }

    Cast<Hit> nearest(std::span<const Ray> rays, RayKind kind, int repeats) override {
        return run<Hit>(rays, repeats, [&](bvh::RayQueue queue, Hit* hits) {
            bvh::find_hits(bvh_.view(), device_.view(), queue, kind, hits, stream_);
        });
    }

    Cast<uint32_t> occluded(std::span<const Ray> rays, int repeats) override {
        return run<uint32_t>(rays, repeats, [&](bvh::RayQueue queue, uint32_t* flags) {
            bvh::find_occlusion(bvh_.view(), device_.view(), queue, flags, stream_);
        });
    }

    double build_milliseconds() const override { return 1e3 * build_seconds_; }
    size_t bytes() const override { return bvh_.bytes(); }

private:
    template <class Result, class Launch>
    Cast<Result> run(std::span<const Ray> rays, int repeats, Launch launch) {
        const cuda::Buffer<Ray> device_rays(rays);
        const std::array counts{static_cast<uint32_t>(rays.size()), 0u};
        const cuda::Buffer<uint32_t> counters{std::span<const uint32_t>(counts)};
        const cuda::Buffer<Result> results(rays.size());
        // Poisoned, so that a ray that is skipped cannot pass for a miss.
        cuda::check(cudaMemset(results.data(), 0x7f, results.bytes()));
        const bvh::RayQueue queue{device_rays.data(), counters.data(), counters.data() + 1};
        const double seconds = median_seconds(repeats, [&] {
            cuda::check(cudaMemsetAsync(queue.taken, 0, sizeof(uint32_t), stream_));
            launch(queue, results.data());
            stream_.synchronize();
        });
        return {results.download(), seconds};
    }

    cuda::Stream stream_;
    SceneTables tables_;
    DeviceScene device_;
    bvh::DeviceBvh bvh_;
    double build_seconds_ = 0.0;
};

}  // namespace

std::unique_ptr<RayCaster> make_gpu_ray_caster(const std::shared_ptr<const Scene>& scene) {
    return std::make_unique<GpuRayCaster>(scene);
}

}  // namespace triptych
