#pragma once

#include "kernels/sampling/warp.h"

// A binary tree over emissive triangles and point and spot lights (Conty and Kulla 2018). Walking
// down it picks a light in rough proportion to what it casts on a point, so noise does not grow
// with the number of lights.

namespace triptych {

enum class LightNodeKind : uint32_t { inner, triangle, punctual };

/// The root is node 1, and siblings are 2n and 2n + 1.
struct alignas(16) LightNode {
    Vec3 centre{0.0f};
    float radius = 0.0f;
    Vec3 axis{0.0f, 0.0f, 1.0f};
    float cos_spread = -1.0f;  ///< Of the cone around `axis` that holds every emitter's normal.
    float intensity = 0.0f;    ///< Summed over the emitters, each at its brightest.
    LightNodeKind kind = LightNodeKind::inner;
    uint32_t index = 0;  ///< Of the first child, the scene-wide triangle, or the punctual light.
    uint32_t parent = 0;
};

inline constexpr uint32_t light_tree_root = 1;

/// An estimate of the irradiance at `point`, which is zero only if the irradiance is.
TRIPTYCH_HOST_DEVICE inline float importance(const LightNode& node, Vec3 point) {
    const Vec3 offset = point - node.centre;
    const float distance_squared = glm::dot(offset, offset);
    const float radius_squared = square(node.radius);
    if (distance_squared <= radius_squared) return node.intensity / max_of(radius_squared, 1e-30f);

    // The angle from the axis, less the spread, less the angle that the bounds subtend.
    const float inverse_distance = 1.0f / std::sqrt(distance_squared);
    const float cos_axis = glm::dot(node.axis, offset) * inverse_distance;
    float cosine = 1.0f;
    if (cos_axis < node.cos_spread) {
        const float sin_axis = safe_sqrt(1.0f - square(cos_axis));
        const float sin_spread = safe_sqrt(1.0f - square(node.cos_spread));
        const float cos_beyond = cos_axis * node.cos_spread + sin_axis * sin_spread;
        const float sin_beyond = sin_axis * node.cos_spread - cos_axis * sin_spread;
        const float sin_bounds = node.radius * inverse_distance;
        if (cos_beyond < 0.0f || sin_beyond > sin_bounds) {
            cosine = cos_beyond * safe_sqrt(1.0f - square(sin_bounds)) + sin_beyond * sin_bounds;
        }
    }
    return node.intensity * max_of(cosine, 0.0f) * square(inverse_distance);
}

struct LightChoice {
    uint32_t leaf;
    float probability;  ///< Zero if no light can reach the point.
};

TRIPTYCH_HOST_DEVICE inline LightChoice choose_light(const LightNode* nodes, Vec3 point, float u) {
    LightChoice choice{light_tree_root, 1.0f};
    while (nodes[choice.leaf].kind == LightNodeKind::inner) {
        const uint32_t left = nodes[choice.leaf].index;
        const float left_weight = importance(nodes[left], point);
        const float total = left_weight + importance(nodes[left + 1], point);
        if (!(total > 0.0f)) return {0, 0.0f};
        const float chance = left_weight / total;
        const bool goes_left = choose(chance, u);
        choice = {goes_left ? left : left + 1,
                  choice.probability * (goes_left ? chance : 1.0f - chance)};
    }
    return choice;
}

/// The probability that choose_light() returns `leaf`.
TRIPTYCH_HOST_DEVICE inline float choose_light_probability(const LightNode* nodes, Vec3 point,
                                                           uint32_t leaf) {
    float probability = 1.0f;
    for (uint32_t node = leaf; node != light_tree_root; node = nodes[node].parent) {
        const float weight = importance(nodes[node], point);
        if (!(weight > 0.0f)) return 0.0f;
        probability *= weight / (weight + importance(nodes[node ^ 1u], point));
    }
    return probability;
}

}  // namespace triptych
