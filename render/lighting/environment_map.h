#pragma once

#include <optional>

#include "kernels/light/environment.h"
#include "render/backend/settings.h"
#include "render/core/placement.h"
#include "render/image/image.h"
#include "render/scene/scene.h"

namespace triptych {

/// An equirectangular picture with the tables that importance sample it.
class EnvironmentMap {
public:
    /// Texels that are negative or not finite become black.
    explicit EnvironmentMap(FloatImage image);

    /// Radiance, with the sampling density in alpha.
    const FloatImage& image() const { return image_; }

    /// For kernels wherever `place` puts the tables (see InPlace); pass it through oriented().
    template <class Place = InPlace>
    EnvironmentView view(Place&& place = {}) const {
        return {.texels = place(image_.pixels),
                .row_cdf = place(row_cdf_),
                .column_cdfs = place(column_cdfs_),
                .width = image_.width,
                .height = image_.height,
                .sampled_irradiance = sampled_irradiance_};
    }

private:
    FloatImage image_;
    std::vector<GuidedCdfEntry> row_cdf_;
    std::vector<GuidedCdfEntry> column_cdfs_;
    float sampled_irradiance_ = 0.0f;
};

/// The view with the settings' up axis, rotation and strength.
EnvironmentView oriented(EnvironmentView view, const Settings& settings);

/// Keeps the map between restarts that do not change it.
class EnvironmentCache {
public:
    /// Call when the scene changes, since `automatic` depends on it.
    void set_scene(const Scene& scene);

    /// Whether map() is a new one. Throws Error if a file cannot be read, and keeps the old map.
    bool update(EnvironmentSource source);

    const EnvironmentMap& map() const { return *map_; }

private:
    EnvironmentKind automatic_ = EnvironmentKind::studio;
    EnvironmentSource source_;
    std::optional<EnvironmentMap> map_;
};

}  // namespace triptych
