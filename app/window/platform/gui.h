#pragma once

#include "app/window/platform/window.h"

namespace triptych::window {

/// Dear ImGui and ImPlot, with Triptych's fonts and theme, on one window.
class Gui {
public:
    explicit Gui(const Window& window);
    ~Gui();
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;

    /// `scale` is window units for each of the theme's.
    void begin_frame(float scale);
    void draw();

    /// Whether it needs more frames although nothing happens: to digest input, or for a tooltip.
    bool unsettled() const;

    /// Whether a click here is meant for a widget and not for the picture.
    bool covers(Vec2 position) const;
    bool is_typing() const;

private:
    float scale_ = 0.0f;
};

}  // namespace triptych::window
