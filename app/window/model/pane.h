#pragma once

#include <vector>

#include "app/window/present/presenter.h"
#include "render/session/live/render_session.h"

namespace triptych::window {

/// The latest values of a measurement, oldest first.
class History {
public:
    static constexpr size_t length = 120;

    void add(double value);
    const std::vector<double>& values() const { return values_; }
    double median() const;

private:
    std::vector<double> values_;
};

/// One live picture: a render thread, and the texture that its frames arrive in.
class Pane {
public:
    explicit Pane(bool allow_interop);

    /// Passes the request on, and takes in a frame if one is ready. Call it every frame.
    void update(const RenderRequest& request);

    RenderSession& session() { return session_; }
    const SessionStatus& status() const { return status_; }
    const Presenter& presenter() const { return presenter_; }
    uint64_t frames_shown() const { return frames_shown_; }

    /// Whether the texture holds the last word on the latest request.
    bool settled() const { return status_.asleep && status_.current; }

    /// Rendering one sample for every pixel of the window.
    const History& sample_ms() const { return sample_ms_; }

    /// Tone mapping, mapping and unmapping, and loading the texture.
    const History& present_ms() const { return present_ms_; }

private:
    void record_sample_time(const Settings& wanted);

    Presenter presenter_;
    RenderSession session_;  ///< After the presenter, whose memory it writes, so it stops first.
    SessionStatus status_;
    Statistics recorded_;
    bool lent_ = false;
    uint64_t frames_shown_ = 0;
    History sample_ms_;
    History present_ms_;
};

}  // namespace triptych::window
