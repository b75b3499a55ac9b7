#include "render/trace/reference/reference_tracer.h"

#include "render/trace/solid_primitives.h"
#include "render/trace/trace_context.h"

namespace triptych {

void ReferenceTracer::set_scene(std::shared_ptr<const Scene> scene) {
    const Stopwatch clock;
    environment_.set_scene(*scene);
    tables_.emplace(with_solid_primitives(std::move(scene)), Mipmaps::no);
    integrator_.emplace(tables_->view());
    build_milliseconds_ = clock.milliseconds();
}

void ReferenceTracer::restart(const Settings& settings) {
    environment_.update(settings.environment);
    const LightsView lights{.environment = oriented(environment_.map().view(), settings)};
    integrator_->restart(make_trace_context(tables_->scene(), settings, tables_->view(), lights));
    film_.restart(settings);
    schedule_.restart(settings.width, settings.height, target_samples(settings));
    first_sample_ = settings.first_sample;
    rays_at_restart_ = integrator_->rays();
}

void ReferenceTracer::trace(Seconds budget, bool one_pass) {
    const auto work = [&](const auto& take) {
        while (const std::optional<TileJob> job = take()) render(*job);
    };
    schedule_.advance(budget, work, one_pass);
}

void ReferenceTracer::render(const TileJob& job) {
    const FilmView& film = film_.view();
    for (uint32_t y = job.lower.y; y < job.upper.y; ++y) {
        for (uint32_t x = job.lower.x; x < job.upper.x; ++x) {
            for (uint32_t i = job.first_sample; i < job.first_sample + job.sample_count; ++i) {
                const Vec4 value = film.aov == Aov::color
                                       ? integrator_->sample_pixel(x, y, first_sample_ + i)
                                       : integrator_->probe_pixel(x, y, film.aov);
                film.at(x, y) = add_to_mean(film.at(x, y), i, value);
            }
        }
    }
}

Statistics ReferenceTracer::statistics() const {
    const double samples = schedule_.samples();
    return {.samples = samples,
            .finished = schedule_.finished(),
            .seconds = schedule_.seconds(),
            .primitives = integrator_->rays() - rays_at_restart_,
            .stages = {{"paths", samples > 0.0 ? 1e3 * schedule_.seconds() / samples : 0.0}},
            .build_milliseconds = build_milliseconds_,
            .memory_bytes = integrator_->bytes() + film_.bytes()};
}

std::vector<reference::PathVertex> ReferenceTracer::list_path(uint32_t x, uint32_t y,
                                                              uint32_t sample) {
    std::vector<reference::PathVertex> path;
    integrator_->sample_pixel(x, y, first_sample_ + sample, &path);
    return path;
}

}  // namespace triptych
