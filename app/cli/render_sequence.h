#pragma once

#include "app/cli/scene_arguments.h"
#include "render/session/export/still.h"

namespace triptych::cli {

/// Which pictures `render` makes: one, or the numbered frames of an animation or a turntable.
class Sequence {
public:
    static std::vector<Option> options();

    /// Throws UsageError.
    explicit Sequence(const Arguments& arguments);

    uint32_t first() const { return first_; }
    uint32_t last() const { return last_; }

    /// `still` as it is in the given frame: its file, its pose and its camera.
    Still frame(Still still, uint32_t number, const OpenedScene& opened,
                const Choices& choices) const;

private:
    uint32_t first_ = 0;
    uint32_t last_ = 0;
    uint32_t frames_per_turn_ = 0;
    double frames_per_second_ = 24.0;
    bool animated_ = false;
};

}  // namespace triptych::cli
