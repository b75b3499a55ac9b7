#pragma once

#include <cstdint>

namespace triptych {

enum class ToneMap : uint8_t { neutral, agx, aces, linear };

/// How the film is shown. Changing it needs no new samples.
struct Display {
    ToneMap tone_map = ToneMap::neutral;
    float exposure_ev = 0.0f;
    bool auto_exposure = true;  ///< Also corrects a picture that would be black or burnt out.

    bool operator==(const Display&) const = default;
};

}  // namespace triptych
