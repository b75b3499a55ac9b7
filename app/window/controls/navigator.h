#pragma once

#include "app/window/model/viewer.h"
#include "app/window/platform/gui.h"

namespace triptych::window {

/// Turns the mouse over the picture, and the keys that are held down, into camera moves and clicks.
class Navigator {
public:
    Navigator(Viewer& viewer, const Gui& gui) : viewer_(viewer), gui_(gui) {}

    void handle(const ButtonChange& change);
    void handle(const CursorMove& move);
    void handle(const Scroll& scroll);

    /// Flies and turns the turntable, for the time since the last call.
    void advance();

    /// Whether the camera will move again without further input.
    bool in_motion() const { return flying_ || viewer_.turntable || viewer_.playing; }

private:
    enum class Drag : uint8_t { none, orbit, look, pan, wipe };

    Drag drag_for(const ButtonChange& change) const;
    void click();
    bool over_picture() const;
    DVec3 flight_direction() const;

    Viewer& viewer_;
    const Gui& gui_;
    Vec2 cursor_{0.0f};
    Drag drag_ = Drag::none;
    bool dragged_ = false;  ///< Further than a click's jitter.
    Vec2 pressed_at_{0.0f};
    std::optional<Stopwatch> since_click_;
    Vec2 clicked_at_{0.0f};
    bool flying_ = false;
    Stopwatch since_advance_;
};

}  // namespace triptych::window
