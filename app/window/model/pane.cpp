#include "app/window/model/pane.h"

#include "app/window/platform/window.h"
#include "render/bench/path_benchmark.h"

namespace triptych::window {

void History::add(double value) {
    if (values_.size() == length) values_.erase(values_.begin());
    values_.push_back(value);
}

double History::median() const {
    constexpr ptrdiff_t recent = 15;
    if (values_.empty()) return 0.0;
    const auto first = values_.end() - std::min(recent, std::ssize(values_));
    return summarise("", {first, values_.end()}).median_ms;
}

Pane::Pane(bool allow_interop) : presenter_(allow_interop), session_(Window::wake) {}

void Pane::update(const RenderRequest& request) {
    session_.request(request);
    const Stopwatch clock;
    const Path path = session_.status().settings.path;
    const std::optional<DeliveredFrame> frame = session_.take_frame();
    if (frame) {
        presenter_.show(frame->width, frame->height);
        lent_ = false;
    }
    const size_t pixels = size_t{request.settings.width} * request.settings.height;
    if (pixels > 0 && lent_ && !presenter_.suits(path, pixels)) lent_ = !session_.recall();
    if (pixels > 0 && !lent_) {
        session_.lend(presenter_.map(path, pixels));
        lent_ = true;
    }
    status_ = session_.status();
    if (!frame) return;
    ++frames_shown_;
    present_ms_.add(frame->resolve_ms + clock.milliseconds());
    record_sample_time(request.settings);
}

void Pane::record_sample_time(const Settings& wanted) {
    const Statistics& now = status_.statistics;
    const bool restarted = now.samples <= recorded_.samples || now.seconds <= recorded_.seconds;
    if (restarted) recorded_ = {};
    if (now.samples > 0.0) {
        const double enlargement =
            static_cast<double>(wanted.width) * wanted.height /
            (static_cast<double>(status_.settings.width) * status_.settings.height);
        // A rasteriser's time is not in proportion to its pixels.
        const double scale = status_.settings.mode == Mode::trace ? enlargement : 1.0;
        sample_ms_.add(1e3 * scale * (now.seconds - recorded_.seconds) /
                       (now.samples - recorded_.samples));
    }
    recorded_ = now;
}

}  // namespace triptych::window
