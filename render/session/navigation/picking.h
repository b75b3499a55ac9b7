#pragma once

#include <optional>

#include "render/backend/settings.h"
#include "render/scene/scene.h"

namespace triptych {

struct Pick {
    uint32_t instance = 0;
    DVec3 point{0.0};  ///< In the file's coordinates.
};

/// The nearest thing at a film position. Points and the ends of lines count within a few pixels.
/// It needs no acceleration structure, so it costs no memory and works beside any path.
std::optional<Pick> pick(const Scene& scene, const Settings& settings, Vec2 film);

/// In world coordinates; loose if the instance is rotated.
Box instance_bounds(const Scene& scene, const Instance& instance);

}  // namespace triptych
