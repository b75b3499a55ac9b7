#include "render/lighting/light_tree_builder.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <span>

namespace triptych {
namespace {

constexpr int bin_count = 8;

/// With the narrowest cone that holds both cones.
LightBounds merged(const LightBounds& a, const LightBounds& b) {
    if (a.intensity == 0.0f) return b;
    if (b.intensity == 0.0f) return a;
    LightBounds both{merged(a.box, b.box), a.axis, pi, a.intensity + b.intensity};
    if (a.spread_radians >= pi || b.spread_radians >= pi) return both;

    const float between = 2.0f * std::asin(saturate(0.5f * glm::distance(a.axis, b.axis)));
    const float spread = 0.5f * (a.spread_radians + between + b.spread_radians);
    if (spread <= max_of(a.spread_radians, b.spread_radians)) {
        const LightBounds& wider = a.spread_radians > b.spread_radians ? a : b;
        return {both.box, wider.axis, wider.spread_radians, both.intensity};
    }
    if (spread >= pi || between > 0.99f * pi) return both;
    const float turn = spread - a.spread_radians;
    both.axis = normalize_or(a.axis * std::sin(between - turn) + b.axis * std::sin(turn), a.axis);
    both.spread_radians = spread;
    return both;
}

/// Grows with how wrong one estimate for the whole group is likely to be.
double cost(const LightBounds& bounds) {
    const double lit_directions = 2.5 - 1.5 * std::cos(bounds.spread_radians);
    return double{bounds.intensity} * square(double{bounds.box.diagonal()}) * lit_directions;
}

/// Orders the lights so that the cheapest split is at the returned count.
size_t partition_lights(std::span<LightLeaf> lights) {
    if (lights.size() == 2) return 1;
    Box centres;
    for (const LightLeaf& light : lights) centres.grow(light.bounds.box.centre());
    const auto bin_of = [&](const LightLeaf& light, int axis) {
        const float along =
            (light.bounds.box.centre()[axis] - centres.lower[axis]) / centres.extent()[axis];
        return std::min(static_cast<int>(along * bin_count), bin_count - 1);
    };

    double best_cost = infinity;
    int best_axis = -1;
    int best_bin = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (!(centres.extent()[axis] > 0.0f)) continue;
        std::array<LightBounds, bin_count> bins;
        for (const LightLeaf& light : lights) {
            LightBounds& bin = bins[bin_of(light, axis)];
            bin = merged(bin, light.bounds);
        }
        std::array<LightBounds, bin_count> above = bins;
        for (int i = bin_count - 2; i > 0; --i) above[i] = merged(above[i], above[i + 1]);
        LightBounds below;
        for (int i = 1; i < bin_count; ++i) {
            below = merged(below, bins[i - 1]);
            const double split_cost = cost(below) + cost(above[i]);
            if (split_cost >= best_cost) continue;
            best_cost = split_cost;
            best_axis = axis;
            best_bin = i;
        }
    }
    if (best_axis < 0) return lights.size() / 2;
    const auto is_below = [&](const LightLeaf& light) {
        return bin_of(light, best_axis) < best_bin;
    };
    return std::partition(lights.begin(), lights.end(), is_below) - lights.begin();
}

/// Fills in `node`. Its 2n - 2 descendants go from `first_free` on.
LightBounds build_subtree(std::span<LightLeaf> lights, uint32_t node, uint32_t parent,
                          uint32_t first_free, std::span<LightNode> nodes) {
    constexpr size_t min_parallel_lights = 2048;
    LightLeaf content = lights.front();
    if (lights.size() > 1) {
        const auto count = static_cast<uint32_t>(partition_lights(lights));
        LightBounds left, right;
        const auto build_left = [&] {
            left = build_subtree(lights.first(count), first_free, node, first_free + 2, nodes);
        };
        const auto build_right = [&] {
            right = build_subtree(lights.subspan(count), first_free + 1, node,
                                  first_free + 2 * count, nodes);
        };
        if (lights.size() >= min_parallel_lights) {
            tbb::parallel_invoke(build_left, build_right);
        } else {
            build_left();
            build_right();
        }
        content = {merged(left, right), LightNodeKind::inner, first_free};
    }
    const LightBounds& bounds = content.bounds;
    nodes[node] = {.centre = bounds.box.centre(),
                   .radius = 0.5f * bounds.box.diagonal(),
                   .axis = bounds.axis,
                   .cos_spread = std::cos(bounds.spread_radians),
                   .intensity = bounds.intensity,
                   .kind = content.kind,
                   .index = content.index,
                   .parent = parent};
    return bounds;
}

}  // namespace

std::vector<LightNode> build_light_tree(std::vector<LightLeaf> lights) {
    std::vector<LightNode> nodes(2 * lights.size());
    if (!lights.empty()) build_subtree(lights, light_tree_root, 0, light_tree_root + 1, nodes);
    return nodes;
}

}  // namespace triptych
