#include "render/scene/animation.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace triptych {

std::vector<double> Channel::sample(double seconds) const {
    const bool cubic = interpolation == Interpolation::cubic_spline;
    const size_t stride = values.size() / times.size();
    const size_t width = cubic ? stride / 3 : stride;
    const auto value_of = [&](size_t key) {
        return values.data() + key * stride + (cubic ? width : 0);
    };

    const size_t next = std::ranges::upper_bound(times, seconds) - times.begin();
    const float* from = value_of(next == 0 ? 0 : next - 1);
    std::vector<double> result(from, from + width);
    if (next == 0 || next == times.size() || interpolation == Interpolation::step) return result;

    const float* to = value_of(next);
    const double span = double{times[next]} - times[next - 1];
    const double t = (seconds - times[next - 1]) / span;
    if (cubic) {
        const float* leaving = from + width;
        const float* arriving = to - width;
        for (size_t i = 0; i < width; ++i) {
            result[i] = std::lerp(from[i], to[i], t * t * (3.0 - 2.0 * t)) +
                        span * t * (1.0 - t) * ((1.0 - t) * leaving[i] - t * arriving[i]);
        }
    } else if (property == AnimatedProperty::rotation) {
        const auto rotation = [](const float* q) {
            return glm::normalize(glm::dquat::wxyz(q[3], q[0], q[1], q[2]));
        };
        const glm::dquat q = glm::slerp(rotation(from), rotation(to), t);
        result = {q.x, q.y, q.z, q.w};
    } else {
        for (size_t i = 0; i < width; ++i) result[i] = std::lerp(from[i], to[i], t);
    }
    return result;
}

}  // namespace triptych
