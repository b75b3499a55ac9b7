#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <numeric>

#include "render/backend/host_film.h"
#include "render/core/cpu_dispatch.h"
#include "render/lighting/environment_map.h"
#include "render/lighting/light_tables.h"
#include "render/trace/cpu/tile_tracer.h"
#include "render/trace/reference/plain_bvh.h"
#include "render/trace/solid_primitives.h"
#include "render/trace/trace_context.h"
#include "render/trace/tracers.h"

namespace triptych {
namespace {

class CpuTracer final : public Backend {
public:
    void set_scene(std::shared_ptr<const Scene> scene) override {
        const Stopwatch clock;
        geometry_.reset();
        counting_bvh_.reset();
        environment_.set_scene(*scene);
        tables_.emplace(with_solid_primitives(std::move(scene)), Mipmaps::no);
        lights_.emplace(*tables_);
        geometry_.emplace(*tables_);
        build_milliseconds_ = clock.milliseconds();
    }

    void restart(const Settings& settings) override {
        environment_.update(settings.environment);
        const LightsView lights = lights_->with_environment(
            lights_->view(), oriented(environment_.map().view(), settings));
        const TraceContext context =
            make_trace_context(tables_->scene(), settings, tables_->view(), lights);
        if (settings.aov == Aov::cost && !counting_bvh_) counting_bvh_.emplace(tables_->view());
        film_.restart(settings);
        job_ = {context, &*geometry_, tables_->material_set(), film_.view(), settings.first_sample};
        schedule_.restart(settings.width, settings.height, target_samples(settings));
        for (TileTracer& worker : workers_) worker.reset();

        const int cores = tbb::info::default_concurrency();
        const int threads = settings.threads == 0
                                ? cores
                                : static_cast<int>(std::min<uint32_t>(settings.threads, cores));
        if (!arena_ || arena_->max_concurrency() != threads) arena_.emplace(threads);
    }

    void advance(Seconds budget) override { trace(budget, false); }

    bool advance_to_whole_sample(Seconds budget) override {
        trace(budget, true);
        return schedule_.between_passes();
    }

    void resolve(const Display& display, PixelTarget target) override {
        arena_->execute([&] { film_.resolve(display, target); });
    }

    FloatImage read_film() override { return film_.read(); }

    Statistics statistics() const override {
        uint64_t rays = 0;
        std::array<double, trace_stage_count> stages{};
        for (const TileTracer& worker : workers_) {
            rays += worker.rays();
            for (size_t i = 0; i < stages.size(); ++i) stages[i] += worker.milliseconds()[i];
        }
        // Threads overlap, so each stage gets its share of the wall time.
        const double busy = std::reduce(stages.begin(), stages.end());
        for (double& stage : stages) stage *= busy > 0.0 ? 1e3 * schedule_.seconds() / busy : 0.0;
        return {.samples = schedule_.samples(),
                .finished = schedule_.finished(),
                .seconds = schedule_.seconds(),
                .primitives = rays,
                .stages = trace_stage_times(stages, schedule_.samples()),
                .build_milliseconds = build_milliseconds_,
                .memory_bytes = geometry_->bytes() + film_.bytes()};
    }

private:
    void trace(Seconds budget, bool one_pass) {
        const auto run_workers = [&](const auto& take) {
            const auto work = [&](int) {
                [[maybe_unused]] const FlushDenormals flush;
                TileTracer& worker = workers_.local();
                while (const std::optional<TileJob> tile = take()) render(worker, *tile);
            };
            arena_->execute([&] { tbb::parallel_for(0, arena_->max_concurrency(), work); });
        };
        schedule_.advance(budget, run_workers, one_pass);
    }

    void render(TileTracer& worker, const TileJob& tile) const {
        switch (job_.film.aov) {
            case Aov::color: return worker.trace(job_, tile);
            case Aov::cost: return count_tests(tile);
            default: return worker.probe(job_, tile);
        }
    }

    /// Embree does not report its steps, so the cost view shows those of a plain binary tree.
    void count_tests(const TileJob& tile) const {
        for (uint32_t y = tile.lower.y; y < tile.upper.y; ++y) {
            for (uint32_t x = tile.lower.x; x < tile.upper.x; ++x) {
                const Ray ray = camera_ray(job_.context.camera, Vec2(x, y) + 0.5f);
                job_.film.at(x, y) =
                    cost_value(counting_bvh_->intersect({ray.origin, ray.direction}).tests);
            }
        }
    }

    std::optional<SceneTables> tables_;
    std::optional<LightTables> lights_;
    std::optional<EmbreeScene> geometry_;
    std::optional<reference::PlainBvh> counting_bvh_;
    EnvironmentCache environment_;
    HostFilm film_;
    CpuTraceJob job_;
    TileSchedule schedule_;
    std::optional<tbb::task_arena> arena_;
    tbb::enumerable_thread_specific<TileTracer> workers_;
    double build_milliseconds_ = 0.0;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_tracer() {
    return std::make_unique<CpuTracer>();
}

}  // namespace triptych
