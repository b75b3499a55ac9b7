#pragma once

#include "render/backend/backend.h"

namespace triptych::test {

/// Renders to the end, and returns what the window would show.
inline ByteImage shown_by(Backend& backend, const Settings& settings) {
    backend.restart(settings);
    while (!backend.statistics().finished) backend.advance(Seconds(1.0));
    ByteImage picture(settings.width, settings.height);
    backend.resolve(settings.display, {picture.pixels});
    return picture;
}

/// Root mean square, in display levels.
inline double display_error(const ByteImage& a, const ByteImage& b) {
    double sum = 0.0;
    for (size_t i = 0; i < a.pixels.size(); ++i)
        sum += square(glm::distance(DVec3(a.pixels[i]), DVec3(b.pixels[i])));
    return std::sqrt(sum / (3.0 * static_cast<double>(a.pixels.size())));
}

}  // namespace triptych::test
