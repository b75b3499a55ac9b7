#include "render/trace/cpu/tile_tracer.h"

#include "render/core/cpu_dispatch.h"

namespace triptych {
namespace {

/// Sample by sample, so that which rays share a packet does not depend on the size of the pass.
template <class Visit>
void for_each_sample(const TileJob& tile, Visit visit) {
    uint32_t slot = 0;
    for (uint32_t sample = tile.first_sample; sample < tile.first_sample + tile.sample_count;
         ++sample) {
        for (uint32_t y = tile.lower.y; y < tile.upper.y; ++y) {
            for (uint32_t x = tile.lower.x; x < tile.upper.x; ++x) visit(x, y, sample, slot++);
        }
    }
}

}  // namespace

void TileTracer::reset() {
    ray_count_ = 0;
    milliseconds_ = {};
}

void TileTracer::finish_stage(TraceStage stage) {
    milliseconds_[stage] += stage_clock_.milliseconds();
    stage_clock_ = {};
}

void TileTracer::start_paths(const CpuTraceJob& job, const TileJob& tile) {
    paths_.clear();
    rays_.clear();
    for_each_sample(tile, [&](uint32_t x, uint32_t y, uint32_t sample, uint32_t slot) {
        const SobolSampler sampler = path_sampler(job.context, x, y, job.first_sample + sample);
        paths_.push_back({{}, sampler, slot});
        rays_.push_back(start_path(job.context.camera, x, y, sampler));
    });
    hits_.resize(rays_.size());
    samples_.resize(rays_.size());
    const size_t pixels = rays_.size() / tile.sample_count;
    for (size_t first = 0; first < rays_.size(); first += pixels) {
        job.geometry->intersect(std::span(rays_).subspan(first, pixels), RayKind::camera,
                                std::span(hits_).subspan(first));
    }
    for (size_t i = 0; i < samples_.size(); ++i)
        samples_[i] = Vec4(Vec3(0.0f), hits_[i].found() ? 1.0f : 0.0f);
}

template <MaterialSet Set>
void TileTracer::shade_with(const TraceContext& context, uint32_t depth) {
    shadow_rays_.clear();
    size_t survivors = 0;
    for (size_t i = 0; i < paths_.size(); ++i) {
        LivePath path = paths_[i];
        const PathStep step =
            advance_path<Set>(context, path.sampler, depth, rays_[i], hits_[i], path.state);
        samples_[path.slot] += Vec4(step.radiance, 0.0f);
        if (step.casts_shadow_ray)
            shadow_rays_.push_back({step.shadow_ray, step.unshadowed, path.slot});
        if (!step.continues) continue;
        paths_[survivors] = path;
        rays_[survivors++] = step.next_ray;
    }
    paths_.erase(paths_.begin() + static_cast<ptrdiff_t>(survivors), paths_.end());
    rays_.resize(survivors);
}

TRIPTYCH_CPU_DISPATCH void TileTracer::shade(const CpuTraceJob& job, uint32_t depth) {
    if (job.materials == MaterialSet::basic) {
        shade_with<MaterialSet::basic>(job.context, depth);
    } else {
        shade_with<MaterialSet::layered>(job.context, depth);
    }
}

void TileTracer::trace(const CpuTraceJob& job, const TileJob& tile) {
    stage_clock_ = {};
    start_paths(job, tile);
    finish_stage(camera_rays);
    for (uint32_t depth = 0; !paths_.empty(); ++depth) {
        ray_count_ += rays_.size();
        shade(job, depth);
        finish_stage(shading);

        ray_count_ += shadow_rays_.size();
        for (const ShadowRay& shadow : shadow_rays_) {
            if (!job.geometry->occluded(shadow.ray))
                samples_[shadow.slot] += Vec4(shadow.unshadowed, 0.0f);
        }
        finish_stage(shadow_rays);

        job.geometry->intersect(rays_, RayKind::scattered, hits_);
        finish_stage(bounce_rays);
    }
    for_each_sample(tile, [&](uint32_t x, uint32_t y, uint32_t sample, uint32_t slot) {
        job.film.at(x, y) = add_to_mean(job.film.at(x, y), sample, samples_[slot]);
    });
    finish_stage(accumulation);
}

void TileTracer::probe(const CpuTraceJob& job, const TileJob& tile) {
    stage_clock_ = {};
    rays_.clear();
    for_each_sample(tile, [&](uint32_t x, uint32_t y, uint32_t, uint32_t) {
        rays_.push_back(camera_ray(job.context.camera, Vec2(x, y) + 0.5f));
    });
    hits_.resize(rays_.size());
    job.geometry->intersect(rays_, RayKind::probe, hits_);
    ray_count_ += rays_.size();
    finish_stage(camera_rays);
    for_each_sample(tile, [&](uint32_t x, uint32_t y, uint32_t, uint32_t slot) {
        job.film.at(x, y) = probe_value(job.context.scene, job.film.aov, rays_[slot], hits_[slot]);
    });
    finish_stage(shading);
}

}  // namespace triptych
