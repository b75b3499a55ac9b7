#pragma once

#include <vector>

#include "kernels/core/box.h"
#include "kernels/light/light_tree.h"

namespace triptych {

/// Where a group of lights is, which way it faces, and how bright it is.
struct LightBounds {
    Box box;
    Vec3 axis{0.0f, 0.0f, 1.0f};
    float spread_radians = 0.0f;
    float intensity = 0.0f;
};

struct LightLeaf {
    LightBounds bounds;  ///< Of positive intensity.
    LightNodeKind kind;
    uint32_t index;
};

/// Empty if there are no lights.
std::vector<LightNode> build_light_tree(std::vector<LightLeaf> lights);

}  // namespace triptych
