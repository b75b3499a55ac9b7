#pragma once

#include <string>
#include <vector>

#include "kernels/core/math.h"

namespace triptych {

enum class Interpolation : uint8_t { step, linear, cubic_spline };
enum class AnimatedProperty : uint8_t { translation, rotation, scale, weights };

/// The keyframes of one property of one node.
struct Channel {
    uint32_t node = 0;
    AnimatedProperty property = AnimatedProperty::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;  ///< Seconds; at least one, and never decreasing.
    /// The same number for each key; a rotation is x, y, z, w. A key of a cubic spline holds its
    /// incoming tangent, its value and its outgoing tangent.
    std::vector<float> values;

    /// The value at `seconds`. It holds still before the first key and after the last.
    std::vector<double> sample(double seconds) const;
};

struct Clip {
    std::string name;
    std::vector<Channel> channels;
    double seconds = 0.0;  ///< The time of its last key.
};

}  // namespace triptych
