#pragma once

#include "app/window/model/pane.h"
#include "app/window/model/tasks.h"
#include "render/compare/difference.h"

namespace triptych::window {

/// A second path and mode, rendered beside the first, and how their pictures differ.
class Comparison {
public:
    explicit Comparison(bool allow_interop) : pane_(allow_interop) {}

    /// `request` is the left side's. Call it every frame, after that side's update().
    void update(RenderRequest request, const Pane& left, Tasks& tasks);

    /// Stops rendering, and returns whether it can now be destroyed without a long wait.
    bool wind_down();

    const Pane& pane() const { return pane_; }
    const PictureTexture& error_texture() const { return error_texture_; }

    /// Nothing until both sides have a full-size picture of the present view.
    const std::optional<Difference>& difference() const { return difference_; }

    Path path = Path::reference;
    Mode mode = Mode::trace;
    float wipe = 0.5f;  ///< The share of the picture's width that the left side has.
    bool shows_error_map = false;

private:
    Pane pane_;
    std::shared_ptr<const FloatImage> left_film_;  ///< The two that were last measured.
    std::shared_ptr<const FloatImage> right_film_;
    std::optional<Difference> difference_;
    PictureTexture error_texture_;
};

}  // namespace triptych::window
