#include "render/trace/ray_caster.h"

#include <tbb/parallel_for.h>

#include "render/backend/paths.h"
#include "render/core/cpu_dispatch.h"
#include "render/core/median_time.h"
#include "render/trace/cpu/embree_scene.h"
#include "render/trace/reference/integrator.h"

namespace triptych {
namespace {

class CpuRayCaster final : public RayCaster {
public:
    explicit CpuRayCaster(const std::shared_ptr<const Scene>& scene)
        : tables_(scene, Mipmaps::no),
          build_seconds_(median_seconds(1, [&] { geometry_.emplace(tables_); })) {}

    Cast<Hit> nearest(std::span<const Ray> rays, RayKind kind, int repeats) override {
        return in_chunks<Hit>(
            rays, repeats, [&](auto chunk, auto hits) { geometry_->intersect(chunk, kind, hits); });
    }

    Cast<uint32_t> occluded(std::span<const Ray> rays, int repeats) override {
        return in_chunks<uint32_t>(rays, repeats, [&](auto chunk, auto flags) {
            for (size_t i = 0; i < chunk.size(); ++i) flags[i] = geometry_->occluded(chunk[i]);
        });
    }

    double build_milliseconds() const override { return 1e3 * build_seconds_; }
    size_t bytes() const override { return geometry_->bytes(); }

private:
    template <class Result, class Trace>
    static Cast<Result> in_chunks(std::span<const Ray> rays, int repeats, Trace trace) {
        constexpr size_t chunk = 1024;
        Cast<Result> cast{std::vector<Result>(rays.size())};
        cast.seconds = median_seconds(repeats, [&] {
            tbb::parallel_for(size_t{0}, rays.size(), chunk, [&](size_t first) {
                [[maybe_unused]] const FlushDenormals flush;
                trace(rays.subspan(first, std::min(chunk, rays.size() - first)),
                      std::span(cast.results).subspan(first));
            });
        });
        return cast;
    }

    SceneTables tables_;
    std::optional<EmbreeScene> geometry_;
    double build_seconds_;
};

class ReferenceRayCaster final : public RayCaster {
public:
    explicit ReferenceRayCaster(const std::shared_ptr<const Scene>& scene)
        : tables_(scene, Mipmaps::no),
          build_seconds_(median_seconds(1, [&] { integrator_.emplace(tables_.view()); })) {}

    Cast<Hit> nearest(std::span<const Ray> rays, RayKind kind, int repeats) override {
        Cast<Hit> cast{std::vector<Hit>(rays.size())};
        cast.seconds = median_seconds(repeats, [&] {
            for (size_t i = 0; i < rays.size(); ++i) {
                const Ray& ray = rays[i];
                const DVec3 start = DVec3(ray.origin) + DVec3(ray.direction) * double{ray.t_min};
                const reference::Hit hit =
                    integrator_->trace({start, ray.direction, ray.t_max - ray.t_min}, kind);
                if (hit.triangle)
                    cast.results[i] = {static_cast<float>(hit.t + ray.t_min), hit.barycentrics,
                                       hit.triangle->index};
            }
        });
        return cast;
    }

    Cast<uint32_t> occluded(std::span<const Ray> rays, int repeats) override {
        const Cast<Hit> hits = nearest(rays, RayKind::scattered, repeats);
        Cast<uint32_t> cast{std::vector<uint32_t>(rays.size()), hits.seconds};
        std::ranges::transform(hits.results, cast.results.begin(), &Hit::found);
        return cast;
    }

    double build_milliseconds() const override { return 1e3 * build_seconds_; }
    size_t bytes() const override { return integrator_->bytes(); }

private:
    SceneTables tables_;
    std::optional<reference::Integrator> integrator_;
    double build_seconds_;
};

}  // namespace

std::unique_ptr<RayCaster> make_ray_caster(Path path, const std::shared_ptr<const Scene>& scene) {
    path = choose_path(path).path;
#if TRIPTYCH_CUDA
    if (path == Path::gpu) return make_gpu_ray_caster(scene);
#endif
    if (path == Path::reference) return std::make_unique<ReferenceRayCaster>(scene);
    return std::make_unique<CpuRayCaster>(scene);
}

}  // namespace triptych
