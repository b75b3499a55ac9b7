#include "render/session/live/progressive_renderer.h"

#include <algorithm>

#include "kernels/core/error.h"

namespace triptych {
namespace {

constexpr Seconds preview_time{0.025};  ///< For one sample per pixel while the camera moves.
constexpr Seconds stillness{0.12};      ///< Without a request for this long, it has stopped.
constexpr Seconds patience{0.25};       ///< The longest that a new request waits for a frame.
constexpr Seconds moving_slice{0.008};
constexpr Seconds still_slice{0.025};
constexpr Seconds slowest_refresh{0.25};

uint32_t coarsest_divisor(Mode mode) {
    // Fewer pixels do nothing for a rasteriser's geometry.
    return mode == Mode::raster ? 4 : 32;
}

uint32_t first_guess_divisor(Path path, Mode mode) {
    const uint32_t divisor = path == Path::gpu ? 1 : path == Path::cpu ? 4 : 12;
    return std::min(divisor, coarsest_divisor(mode));
}

}  // namespace

/// Returns false if the GPU failed and the picture has started again on the CPU.
template <class Work>
bool ProgressiveRenderer::guarded(const Work& work) {
    try {
        try {
            work();
            return true;
        } catch (const DeviceError& error) {
            if (choice_.path != Path::gpu) throw;
            choice_ = {Path::cpu, error.what()};
            backend_.reset();
            prepare();
            restart(preview_divisor_);
            return false;
        }
    } catch (...) {
        running_ = false;
        backend_.reset();
        throw;
    }
}

bool ProgressiveRenderer::must_prepare(const RenderRequest& request) const {
    return !backend_ || request.scene != request_.scene ||
           request.settings.path != request_.settings.path ||
           request.settings.mode != request_.settings.mode;
}

void ProgressiveRenderer::start(const RenderRequest& request) {
    if (running_ && request == request_) return;
    const bool preparing = must_prepare(request);
    const Settings before = request_.settings;
    Settings redisplayed = before;
    redisplayed.display = request.settings.display;
    request_ = request;
    if (!preparing && redisplayed == request.settings) {
        settings_.display = redisplayed.display;
        shown_samples_ = 0.0;
        return;
    }

    if (preparing) {
        const Path previous = choice_.path;
        try {
            choice_ = source_.choose(request.settings.path);
        } catch (const Error& error) {
            choice_ = {Path::cpu, error.what()};
        }
        if (choice_.path != previous || request.settings.mode != before.mode) backend_.reset();
    }
    guarded([&] {
        if (preparing) prepare();
        restart(preview_divisor_);
    });
    running_ = true;
    request_shown_ = false;
    since_request_ = {};
}

void ProgressiveRenderer::prepare() {
    if (!backend_) {
        backend_ = source_.make(choice_.path, request_.settings.mode);
        preview_divisor_ = first_guess_divisor(choice_.path, request_.settings.mode);
    }
    backend_->set_scene(request_.scene);
}

void ProgressiveRenderer::restart(uint32_t divisor) {
    divisor_ = divisor;
    settings_ = request_.settings;
    settings_.path = choice_.path;
    settings_.width = divide_rounding_up(settings_.width, divisor);
    settings_.height = divide_rounding_up(settings_.height, divisor);
    backend_->restart(settings_);
    statistics_ = backend_->statistics();
    shown_samples_ = 0.0;
    since_restart_ = {};
}

void ProgressiveRenderer::tune_preview() {
    const double load = Seconds(statistics_.seconds) / preview_time;
    if (statistics_.samples <= 0.0 || (statistics_.samples < 1.0 && load < 1.5)) return;
    const double ideal = divisor_ * std::sqrt(load / statistics_.samples);
    // A new size reallocates the film and makes the picture jump, so near misses are left alone.
    if (ideal < 1.2 * preview_divisor_ && ideal > 0.6 * preview_divisor_) return;
    preview_divisor_ = static_cast<uint32_t>(
        std::clamp<double>(std::ceil(ideal), 1.0, coarsest_divisor(settings_.mode)));
}

void ProgressiveRenderer::step() {
    const bool still = since_request_.elapsed() > stillness;
    const bool seen = shown_samples_ > 0.0 || since_restart_.elapsed() > patience;
    guarded([&] {
        if (!at_full_size() && still && seen && statistics_.samples >= 1.0)
            restart(std::max(1u, divisor_ / 3));
        if (statistics_.finished) return;
        backend_->advance(still ? still_slice : moving_slice);
        statistics_ = backend_->statistics();
        tune_preview();
    });
}

bool ProgressiveRenderer::step_to_whole_sample() {
    bool whole = true;
    const bool same_path = guarded([&] {
        if (!at_full_size()) restart(1);
        if (!statistics_.finished) whole = backend_->advance_to_whole_sample(still_slice);
        // A picture saved as denoised must be the one that its view would render again.
        if (whole && backend_->stop_sampling()) whole = backend_->statistics().finished;
        statistics_ = backend_->statistics();
    });
    return same_path && whole;
}

bool ProgressiveRenderer::owes_first_frame() const {
    return running_ && !request_shown_ && since_request_.elapsed() < patience;
}

bool ProgressiveRenderer::frame_due() const {
    // Until every pixel has a sample, the previous frame is the better picture.
    if (!running_ || statistics_.samples < 1.0) return false;
    if (shown_samples_ == 0.0 || statistics_.finished != shown_finished_) return true;
    if (std::floor(statistics_.samples) <= std::floor(shown_samples_)) return false;
    // Later samples change less and less, and showing them takes time from making them.
    const Seconds interval = std::min(0.1 * since_restart_.elapsed(), slowest_refresh);
    return since_shown_.elapsed() > interval;
}

bool ProgressiveRenderer::accepts(const PixelTarget& target) const {
    return target.pixels.size() >= size_t{settings_.width} * settings_.height &&
           (target.memory == Memory::host || settings_.path == Path::gpu);
}

bool ProgressiveRenderer::resolve(PixelTarget target) {
    target.pixels = target.pixels.first(size_t{settings_.width} * settings_.height);
    if (!guarded([&] { backend_->resolve(settings_.display, target); })) return false;
    shown_samples_ = statistics_.samples;
    shown_finished_ = statistics_.finished;
    request_shown_ = true;
    since_shown_ = {};
    return true;
}

}  // namespace triptych
