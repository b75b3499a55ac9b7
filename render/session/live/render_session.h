#pragma once

#include <condition_variable>
#include <future>
#include <mutex>
#include <optional>
#include <thread>

#include "render/session/live/progressive_renderer.h"

namespace triptych {

struct SessionStatus {
    Settings settings;  ///< Being rendered: a concrete path, and perhaps a reduced size.
    Statistics statistics;
    std::string fallback_reason;  ///< Why this is not the GPU path, if that was wanted.
    std::string error;            ///< Why nothing is being rendered.
    bool preparing = false;       ///< Building for a new scene, path or mode.
    bool at_full_size = false;
    bool current = false;  ///< All of this describes the latest request.
    bool asleep = false;   ///< Nothing more will happen unless something is asked.

    /// A recent copy of the full-size film, if keep_film() asked for one.
    std::shared_ptr<const FloatImage> film;
};

/// What a returned loan holds, from its first pixel on.
struct DeliveredFrame {
    uint32_t width = 0;
    uint32_t height = 0;
    double resolve_ms = 0.0;
};

/// A frame in host memory, with the settings that render it again.
struct Capture {
    ByteImage picture;
    Settings settings;
};

/// Renders on a thread of its own. Its members are for one other thread, the user interface's,
/// and none but the destructor waits for rendering. Pixels arrive in memory that the interface
/// lends, so that a kernel can write straight into a mapped PBO.
class RenderSession {
public:
    /// `wake` is called on the render thread when there is a frame or the status has changed.
    explicit RenderSession(std::function<void()> wake, BackendSource source = {});
    ~RenderSession();

    /// Replaces any request that has not been started. One without a scene or without pixels
    /// pauses the work and keeps its samples.
    void request(const RenderRequest& request);

    /// The memory must stay valid until take_frame() or recall() ends the loan.
    void lend(PixelTarget target);
    std::optional<DeliveredFrame> take_frame();

    /// Fails if a frame is being written or waits to be taken.
    bool recall();

    /// Holds the latest request until its picture is at full size with whole samples.
    std::future<Capture> capture();

    void keep_film(bool wanted);
    SessionStatus status() const;

private:
    enum class Loan : uint8_t { none, offered, writing, filled };
    using Lock = std::unique_lock<std::mutex>;

    void run();
    void work(Lock& lock);
    void start_request(Lock& lock);
    void serve_captures(Lock& lock);
    void deliver_frame(Lock& lock);
    void copy_film(Lock& lock);
    void publish();
    void rest(Lock& lock);
    void notify();
    bool request_waiting() const { return !latest_started_ && (!paused_ || !captures_.empty()); }

    std::function<void()> wake_;
    ProgressiveRenderer renderer_;  ///< The render thread's alone, as are the next three.
    bool capturing_ = false;
    double film_samples_ = 0.0;
    Stopwatch since_film_;

    mutable std::mutex mutex_;  ///< Guards all below; never held while rendering.
    std::condition_variable changed_;
    bool notified_ = false;
    bool stopping_ = false;
    bool paused_ = true;
    bool keep_film_ = false;
    RenderRequest latest_;
    bool latest_started_ = true;
    Loan loan_ = Loan::none;
    PixelTarget target_;
    DeliveredFrame frame_;
    std::vector<std::promise<Capture>> captures_;
    SessionStatus status_;
    std::thread thread_;
};

}  // namespace triptych
