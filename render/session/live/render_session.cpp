#include "render/session/live/render_session.h"

#include <utility>

#include "kernels/core/error.h"
#include "render/session/export/still.h"
#include "render/session/gpu_turn.h"

namespace triptych {
namespace {

constexpr Seconds film_interval{0.5};
constexpr Seconds nap{0.02};
constexpr Seconds longest_handover{0.02};

/// Releases a lock for as long as it lives.
class Unlocked {
public:
    explicit Unlocked(std::unique_lock<std::mutex>& lock) : lock_(lock) { lock_.unlock(); }
    ~Unlocked() { lock_.lock(); }

private:
    std::unique_lock<std::mutex>& lock_;
};

}  // namespace

RenderSession::RenderSession(std::function<void()> wake, BackendSource source)
    : wake_(std::move(wake)), renderer_(std::move(source)), thread_([this] { run(); }) {}

RenderSession::~RenderSession() {
    {
        const Lock lock(mutex_);
        stopping_ = true;
        notify();
    }
    thread_.join();
}

void RenderSession::notify() {
    notified_ = true;
    status_.asleep = false;
    changed_.notify_one();
}

void RenderSession::request(const RenderRequest& request) {
    const bool pause = !request.scene || request.settings.width * request.settings.height == 0;
    const Lock lock(mutex_);
    if (!pause && request != latest_) {
        latest_ = request;
        latest_started_ = false;
        status_.current = false;
        status_.film = nullptr;
        notify();
    }
    if (std::exchange(paused_, pause) != pause) notify();
}

void RenderSession::lend(PixelTarget target) {
    const Lock lock(mutex_);
    target_ = target;
    loan_ = Loan::offered;
    notify();
}

std::optional<DeliveredFrame> RenderSession::take_frame() {
    const Lock lock(mutex_);
    if (loan_ != Loan::filled) return std::nullopt;
    loan_ = Loan::none;
    return frame_;
}

bool RenderSession::recall() {
    const Lock lock(mutex_);
    if (loan_ == Loan::offered) loan_ = Loan::none;
    return loan_ == Loan::none;
}

std::future<Capture> RenderSession::capture() {
    const Lock lock(mutex_);
    notify();
    return captures_.emplace_back().get_future();
}

void RenderSession::keep_film(bool wanted) {
    const Lock lock(mutex_);
    if (std::exchange(keep_film_, wanted) != wanted) notify();
}

SessionStatus RenderSession::status() const {
    const Lock lock(mutex_);
    return status_;
}

void RenderSession::run() {
    Lock lock(mutex_);
    // Closing the window straight after a screenshot must not lose it.
    while (!stopping_ || !captures_.empty()) {
        notified_ = false;
        try {
            work(lock);
        } catch (const std::exception& error) {
            const bool full = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
            status_.error = full ? "out of memory" : error.what();
            status_.preparing = false;
            if (loan_ == Loan::writing) loan_ = Loan::offered;
            for (auto& promise : std::exchange(captures_, {}))
                promise.set_exception(std::current_exception());
            capturing_ = false;
        }
        publish();
        rest(lock);
    }
}

void RenderSession::work(Lock& lock) {
    const GpuTurn turn = [&] {
        const Unlocked unlocked(lock);
        return GpuTurn(renderer_.settings().path);
    }();
    if (request_waiting() && !capturing_ && (!captures_.empty() || !renderer_.owes_first_frame()))
        start_request(lock);
    if (!captures_.empty()) {
        serve_captures(lock);
    } else if (renderer_.running() && !paused_) {
        const Unlocked unlocked(lock);
        renderer_.step();
    }
    deliver_frame(lock);
    copy_film(lock);
}

void RenderSession::start_request(Lock& lock) {
    const RenderRequest request = latest_;
    latest_started_ = true;
    status_.error.clear();
    status_.preparing = renderer_.must_prepare(request);
    {
        const Unlocked unlocked(lock);
        renderer_.start(request);
    }
    status_.preparing = false;
}

void RenderSession::serve_captures(Lock& lock) {
    if (!renderer_.running()) throw Error("there is no picture to save");
    capturing_ = true;
    Capture capture;
    {
        const Unlocked unlocked(lock);
        if (!renderer_.step_to_whole_sample()) return;
        capture.settings = renderer_.settings();
        if (!renderer_.converged() || capture.settings.denoise)
            capture.settings.samples = static_cast<uint32_t>(renderer_.statistics().samples);
        capture.picture = displayed_picture(renderer_.backend(), capture.settings);
    }
    for (auto& promise : std::exchange(captures_, {})) promise.set_value(capture);
    capturing_ = false;
}

void RenderSession::deliver_frame(Lock& lock) {
    if (loan_ != Loan::offered || !renderer_.frame_due() || !renderer_.accepts(target_)) return;
    loan_ = Loan::writing;
    const PixelTarget target = target_;
    const Stopwatch clock;
    const bool written = [&] {
        const Unlocked unlocked(lock);
        return renderer_.resolve(target);
    }();
    loan_ = written ? Loan::filled : Loan::offered;
    frame_ = {renderer_.settings().width, renderer_.settings().height, clock.milliseconds()};
    publish();
    wake_();
    // The interface unmaps and maps at once on an idle GPU; otherwise it waits out a whole batch.
    if (renderer_.settings().path != Path::gpu) return;
    changed_.wait_for(lock, longest_handover,
                      [&] { return loan_ == Loan::offered || request_waiting() || stopping_; });
}

void RenderSession::copy_film(Lock& lock) {
    if (!keep_film_) status_.film = nullptr;
    const double samples = renderer_.statistics().samples;
    if (!keep_film_ || !latest_started_ || !renderer_.running() || !renderer_.at_full_size())
        return;
    const bool stale = samples != film_samples_ &&
                       (renderer_.converged() || since_film_.elapsed() > film_interval);
    if (samples < 1.0 || (status_.film && !stale)) return;
    auto film = [&] {
        const Unlocked unlocked(lock);
        return std::make_shared<const FloatImage>(renderer_.backend().read_film());
    }();
    if (latest_started_) status_.film = std::move(film);
    film_samples_ = samples;
    since_film_ = {};
}

void RenderSession::publish() {
    // The interface lends another kind of memory for another path.
    if (renderer_.settings().path != status_.settings.path) wake_();
    status_.settings = renderer_.settings();
    status_.statistics = renderer_.statistics();
    status_.fallback_reason = renderer_.fallback_reason();
    status_.at_full_size = renderer_.at_full_size();
    status_.current = latest_started_;
}

void RenderSession::rest(Lock& lock) {
    const bool working = renderer_.running() && !paused_;
    if (notified_ || stopping_ || !captures_.empty()) return;
    if (working && !renderer_.statistics().finished) return;
    if (request_waiting() && !renderer_.owes_first_frame()) return;

    const auto woken = [&] { return notified_; };
    // Only time stands between a finished preview and the next size, or a held-back request.
    if (request_waiting() || (working && !renderer_.converged())) {
        changed_.wait_for(lock, nap, woken);
        return;
    }
    status_.asleep = loan_ != Loan::filled && (paused_ || !renderer_.frame_due());
    wake_();
    changed_.wait(lock, woken);
}

}  // namespace triptych
