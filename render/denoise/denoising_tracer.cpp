#include "render/denoise/denoising_tracer.h"

#include <tbb/parallel_for.h>

#include <future>

#include "render/backend/host_film.h"
#include "render/denoise/quick_denoise.h"
#if TRIPTYCH_CUDA
#include "kernels/cuda/check.h"
#endif

namespace triptych {
namespace {

/// A debug view, averaged over a grid in each pixel, since a jagged guide leaves jagged edges.
FloatImage render_guide(Backend& tracer, Settings settings, Aov aov) {
    constexpr uint32_t max_guide_side = 8192;
    const uint32_t grid =
        glm::clamp(max_guide_side / std::max(settings.width, settings.height), 1u, 2u);
    FloatImage guide(settings.width, settings.height);
    settings.aov = aov;
    settings.width *= grid;
    settings.height *= grid;
    tracer.restart(settings);
    while (!tracer.statistics().finished) tracer.advance(Seconds(1.0));
    const FloatImage fine = tracer.read_film();
    tbb::parallel_for(0u, guide.height, [&](uint32_t y) {
        for (uint32_t row = y * grid; row < (y + 1) * grid; ++row) {
            for (uint32_t x = 0; x < fine.width; ++x)
                guide.at(x / grid, y) += fine.at(x, row) / static_cast<float>(grid * grid);
        }
    });
    return guide;
}

class DenoisingTracer final : public Backend {
public:
    explicit DenoisingTracer(std::unique_ptr<Backend> tracer) : tracer_(std::move(tracer)) {}
    ~DenoisingTracer() override { abandon(); }

    void set_scene(std::shared_ptr<const Scene> scene) override {
        abandon();
        scene_ = std::move(scene);
        tracer_->set_scene(scene_);
    }

    void restart(const Settings& settings) override {
        abandon();
        settings_ = settings;
        tracer_->restart(settings);
    }

    void advance(Seconds budget) override {
        if (!sampled_) {
            tracer_->advance(budget);
            if (tracer_->statistics().finished) stop_sampling();
        } else if (denoised_.valid() && denoised_.wait_for(budget) == std::future_status::ready) {
            film_ = denoised_.get();
        }
    }

    bool advance_to_whole_sample(Seconds budget) override {
        if (!sampled_) return tracer_->advance_to_whole_sample(budget);
        advance(budget);
        return !denoised_.valid();
    }

    bool stop_sampling() override {
        if (!wanted()) return false;
        if (sampled_) return true;
        sampled_ = tracer_->statistics();
        film_ = tracer_->read_film();
        DenoiseGuides guides{render_guide(*tracer_, settings_, Aov::albedo),
                             render_guide(*tracer_, settings_, Aov::normal)};
        // The meter needs to know where the scene is, which an opaque film no longer says.
        for (size_t i = 0; !settings_.transparent && i < film_.pixels.size(); ++i)
            film_.pixels[i].w = guides.albedo.pixels[i].w;
        stop_ = {};
        denoised_ = has_open_image_denoise() ? start_denoising(std::move(guides))
                                             : start_quick_denoising(std::move(guides));
        return true;
    }

    void resolve(const Display& display, PixelTarget target) override {
        if (!sampled_) return tracer_->resolve(display, target);
        FilmView view = film_layout(settings_);
        view.pixels = film_.pixels.data();
        if (target.memory == Memory::host) return develop(view, display, target);
#if TRIPTYCH_CUDA
        check_target(view, target);
        std::vector<Rgba8> pixels(film_.pixels.size());
        develop(view, display, {pixels});
        cuda::check(cudaMemcpy(target.pixels.data(), pixels.data(), std::span(pixels).size_bytes(),
                               cudaMemcpyHostToDevice));
        cuda::check(cudaStreamSynchronize(nullptr));
#endif
    }

    FloatImage read_film() override {
        return sampled_ ? film_image(film_layout(settings_), film_.pixels) : tracer_->read_film();
    }

    Statistics statistics() const override {
        Statistics statistics = sampled_ ? *sampled_ : tracer_->statistics();
        if (wanted()) statistics.finished = sampled_ && !denoised_.valid();
        return statistics;
    }

private:
    bool wanted() const { return settings_.denoise && settings_.aov == Aov::color; }

    std::future<FloatImage> start_denoising(DenoiseGuides guides) const {
        // Guides are sharp, and would bring back what the lens has blurred.
        if (settings_.camera.lens_radius > 0.0) guides = {};
        return std::async(std::launch::async, denoise, film_, std::move(guides), stop_.get_token());
    }

    std::future<FloatImage> start_quick_denoising(DenoiseGuides guides) {
        return std::async(std::launch::async, quick_denoise, film_, std::move(guides),
                          render_guide(*tracer_, settings_, Aov::depth),
                          camera_view(settings_.camera, *scene_, settings_.width, settings_.height),
                          stop_.get_token());
    }

    void abandon() {
        stop_.request_stop();
        denoised_ = {};
        sampled_.reset();
        film_ = {};
    }

    std::unique_ptr<Backend> tracer_;
    std::shared_ptr<const Scene> scene_;
    Settings settings_;
    std::optional<Statistics> sampled_;  ///< Set once sampling is over.
    FloatImage film_;                    ///< From then on: noisy at first, and then denoised.
    std::stop_source stop_;
    std::future<FloatImage> denoised_;
};

}  // namespace

std::unique_ptr<Backend> with_denoising(std::unique_ptr<Backend> tracer) {
    return std::make_unique<DenoisingTracer>(std::move(tracer));
}

}  // namespace triptych
