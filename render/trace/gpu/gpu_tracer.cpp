#include <algorithm>

#include "kernels/bvh/gpu/device_bvh.h"
#include "kernels/denoise/live_filter.h"
#include "kernels/trace/trace_stage.h"
#include "kernels/trace/wavefront.h"
#include "render/backend/gpu/device_film.h"
#include "render/lighting/gpu/device_environment.h"
#include "render/lighting/light_tables.h"
#include "render/scene/gpu/device_scene.h"
#include "render/trace/solid_primitives.h"
#include "render/trace/trace_context.h"
#include "render/trace/tracers.h"
#include "render/trace/tree_plan.h"

namespace triptych {
namespace {

/// A scene, on the GPU and ready to trace.
struct TraceableScene {
    TraceableScene(std::shared_ptr<const Scene> scene, cudaStream_t stream)
        : tables(with_solid_primitives(std::move(scene)), Mipmaps::no),
          device(tables, TextureUnits::no),

          lights(tables),
          device_lights(lights.view(light_memory)) {
        bvh.build(plan_trees(tables, device.view(), bvh::DeviceBvh::max_repeated_triangles),
                  stream);
        bvh.release_scratch();
    }

    SceneTables tables;
    DeviceScene device;
    bvh::DeviceBvh bvh;
    LightTables lights;
    cuda::Arena light_memory{size_t{1} << 16};
    LightsView device_lights;
};

class GpuTracer final : public Backend {
public:
    void set_scene(std::shared_ptr<const Scene> scene) override {
        const Stopwatch clock;
        environment_.set_scene(*scene);
        scene_.emplace(std::move(scene), stream_);
        paths_per_second_ = 0.0;
        settings_ = {};
        build_milliseconds_ = clock.milliseconds();
    }

    void restart(const Settings& settings) override {
        if (environment_.update(settings.environment) || !device_environment_)
            device_environment_.emplace(environment_.map());
        const LightsView lights = scene_->lights.with_environment(
            scene_->device_lights, oriented(device_environment_->view(), settings));
        const TraceContext context =
            make_trace_context(scene_->tables.scene(), settings, scene_->device.view(), lights);
        film_.restart(settings, stream_);
        // A rate measured on short paths must not size a batch of long ones.
        if (context.bounces != job_.context.bounces || settings.aov != job_.film.aov)
            paths_per_second_ = 0.0;
        const uint32_t samples_used = job_.sample_rotation + samples_done_;
        job_ = {context,      scene_->bvh.view(),    scene_->tables.material_set(),
                film_.view(), settings.first_sample, target_samples(settings)};
        restart_filter(settings, samples_used);
        samples_done_ = 0;
        next_pixel_ = 0;
        seconds_ = 0.0;
        rays_ = 0;
        timer_.reset();
    }

    void advance(Seconds budget) override {
        const Stopwatch clock;
        while (samples_done_ < job_.sample_count) {
            const Stopwatch batch_clock;
            const PathBatch batch = plan_batch(budget - clock.elapsed());
            wavefront_.trace(job_, batch, filter_ ? &*filter_ : nullptr, timer_, stream_);
            rays_ += wavefront_.finish(stream_);
            timer_.collect();
            paths_per_second_ = batch.size() / batch_clock.elapsed().count();
            next_pixel_ = (next_pixel_ + batch.pixel_count) % pixel_count();
            if (next_pixel_ == 0) samples_done_ += batch.sample_count;
            // What little is left would buy only a small, inefficient batch.
            if (clock.elapsed() > 0.6 * budget) break;
        }
        seconds_ += clock.elapsed().count();
    }

    void resolve(const Display& display, PixelTarget target) override {
        const bool filters = filter_ && samples_done_ > 0;
        film_.resolve(filters ? filter_->filter(job_, samples_done_, stream_) : film_.view(),
                      display, target, stream_);
    }

    FloatImage read_film() override { return film_.read(); }

    Statistics statistics() const override {
        const double samples = samples_done_ + static_cast<double>(next_pixel_) / pixel_count();
        return {.samples = samples,
                .finished = samples_done_ >= job_.sample_count,
                .seconds = seconds_,
                .primitives = rays_,
                .stages = trace_stage_times(timer_.milliseconds(), samples),
                .build_milliseconds = build_milliseconds_,
                .memory_bytes = scene_->device.bytes() + scene_->bvh.bytes() + wavefront_.bytes() +
                                film_.bytes() + (filter_ ? filter_->bytes() : 0)};
    }

private:
    void restart_filter(const Settings& settings, uint32_t samples_used) {
        Settings moved = std::exchange(settings_, settings);
        moved.camera = settings.camera;
        moved.display = settings.display;
        if (!settings.denoise || settings.aov != Aov::color) return filter_.reset();
        if (!filter_) filter_.emplace();
        filter_->restart(job_, moved == settings, stream_);
        // History is worth something only if this picture's first samples are new ones.
        if (filter_->has_history()) job_.sample_rotation = samples_used % job_.sample_count;
    }

    uint32_t pixel_count() const { return std::max(job_.film.width * job_.film.height, 1u); }

    /// As many paths as the time allows: several samples of every pixel, or part of one pass. That
    /// also keeps each launch far below a display driver's time limit.
    PathBatch plan_batch(Seconds time) const {
        const double full = wavefront_.full_batch();
        const auto paths =
            static_cast<uint32_t>(std::clamp(paths_per_second_ * time.count(), full / 8, full));
        const uint32_t left = pixel_count() - next_pixel_;
        if (next_pixel_ > 0 || paths < left) {
            // Every batch waits for its longest path, so a pass that nearly fits is not split.
            const bool fits = left <= std::min(2.0 * paths, full);
            return {next_pixel_, fits ? left : paths, samples_done_, 1};
        }
        return {0, pixel_count(), samples_done_,
                std::min(paths / pixel_count(), job_.sample_count - samples_done_)};
    }

    cuda::Stream stream_;
    std::optional<TraceableScene> scene_;
    EnvironmentCache environment_;
    std::optional<DeviceEnvironment> device_environment_;
    DeviceFilm film_;
    Wavefront wavefront_;
    cuda::StageTimer timer_{trace_stage_count};
    std::optional<LiveFilter> filter_;
    Settings settings_;
    GpuTraceJob job_;

    uint32_t samples_done_ = 0;
    uint32_t next_pixel_ = 0;
    double paths_per_second_ = 0.0;
    double seconds_ = 0.0;
    uint64_t rays_ = 0;
    double build_milliseconds_ = 0.0;
};

}  // namespace

std::unique_ptr<Backend> make_gpu_tracer() {
    return std::make_unique<GpuTracer>();
}

}  // namespace triptych
