#pragma once

#include "render/raster/processor.h"

namespace triptych::raster {

/// The shadow maps of the brightest lamps. Scenes do not move, so a map is drawn again only when
/// its view changes: when a lamp does, or the camera leaves the close window of a directional one.
class ShadowMaps {
public:
    static constexpr size_t most_lamps = 8;

    void forget() { drawn_.clear(); }

    /// Points the first lamps at their maps, and draws those that are out of date.
    void update(Processor& processor, DrawCall call, const Box& bounds, const CameraView& camera,
                std::span<Lamp> lamps);

    size_t bytes() const { return distances_.bytes() + scratch_.bytes(); }

private:
    struct Map {
        View view;
        size_t offset = 0;
        uint32_t left_out = no_instance;

        bool operator==(const Map&) const = default;
    };

    std::vector<Map> drawn_;
    Array<float> distances_;
    Array<uint32_t> scratch_;
};

}  // namespace triptych::raster
