#pragma once

#include <optional>

#include "kernels/raster/lighting/environment_light.h"
#include "render/lighting/environment_map.h"

namespace triptych::raster {

struct Sun {
    Vec3 direction;  ///< Towards it, in the map's own frame.
    Vec3 irradiance;
    float radius;  ///< In radians.
};

/// An environment map split into a sun, which can cast shadows, and the blurred rest.
class PreparedEnvironment {
public:
    explicit PreparedEnvironment(const EnvironmentMap& map);

    /// Only if a small part of the map gives a good share of its light.
    const std::optional<Sun>& sun() const { return sun_; }
    const std::vector<uint32_t>& words() const { return words_; }

    /// `words` is words() or a copy; the orientation and strength are those of `oriented`.
    BlurredEnvironment view(const uint32_t* words, const EnvironmentView& oriented) const {
        return {words, oriented.world_to_map, scale_ * oriented.strength};
    }

private:
    std::optional<Sun> sun_;
    std::vector<uint32_t> words_;
    float scale_ = 1.0f;
};

}  // namespace triptych::raster
