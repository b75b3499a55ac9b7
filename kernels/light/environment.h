#pragma once

#include "kernels/sampling/guided_cdf.h"
#include "kernels/sampling/warp.h"

namespace triptych {

/// An equirectangular map around the scene: u = 0.5 + atan2(z, x) / 2 pi, v = acos(y) / pi.
struct EnvironmentView {
    /// Radiance, and in w the density per unit solid angle of sampling a direction in the texel.
    const Vec4* texels = nullptr;
    const GuidedCdfEntry* row_cdf = nullptr;      ///< Null if the map is not worth sampling.
    const GuidedCdfEntry* column_cdfs = nullptr;  ///< One for each row.
    uint32_t width = 0;
    uint32_t height = 0;
    glm::mat3 world_to_map{1.0f};
    float strength = 1.0f;
    float sampled_irradiance = 0.0f;  ///< Roughly what the sampled part casts on a surface.
};

struct EnvironmentValue {
    Vec3 radiance;
    float pdf;
};

TRIPTYCH_HOST_DEVICE inline Vec2 direction_to_equirect(Vec3 d) {
    return {0.5f + std::atan2(d.z, d.x) * (0.5f * inv_pi),
            std::acos(min_of(max_of(d.y, -1.0f), 1.0f)) * inv_pi};
}

TRIPTYCH_HOST_DEVICE inline Vec3 equirect_to_direction(Vec2 uv) {
    const Vec2 around = -unit_circle(uv.x);
    const Vec2 down = unit_circle(0.5f * uv.y);
    return {around.x * down.y, down.x, around.y * down.y};
}

/// Bilinear radiance, and the density of the texel that holds `uv`.
TRIPTYCH_HOST_DEVICE inline EnvironmentValue environment_at(const EnvironmentView& map, Vec2 uv) {
    const int width = static_cast<int>(map.width);
    const int height = static_cast<int>(map.height);
    const Vec2 position = Vec2(saturate(uv.x) * width, saturate(uv.y) * height) + 0.5f;
    const glm::ivec2 next(position);
    const Vec2 weight = position - Vec2(next);
    const int left = next.x > 0 ? next.x - 1 : width - 1;
    const int right = next.x < width ? next.x : 0;
    const Vec4* above = map.texels + static_cast<size_t>(glm::max(next.y - 1, 0)) * width;
    const Vec4* below = map.texels + static_cast<size_t>(glm::min(next.y, height - 1)) * width;
    const Vec4 blended = glm::mix(glm::mix(above[left], above[right], weight.x),
                                  glm::mix(below[left], below[right], weight.x), weight.y);
    const float pdf = (weight.y < 0.5f ? above : below)[weight.x < 0.5f ? left : right].w;
    return {Vec3(blended) * map.strength, pdf};
}

/// What is seen when looking along a unit world direction.
TRIPTYCH_HOST_DEVICE inline EnvironmentValue environment_towards(const EnvironmentView& map,
                                                                 Vec3 direction) {
    if (map.width == 1 && map.height == 1) return {Vec3(map.texels[0]) * map.strength, 0.0f};
    return environment_at(map, direction_to_equirect(map.world_to_map * direction));
}

struct EnvironmentSample {
    Vec3 direction;
    EnvironmentValue value;
};

/// The map must have a row_cdf.
TRIPTYCH_HOST_DEVICE inline EnvironmentSample sample_environment(const EnvironmentView& map,
                                                                 Vec2 u) {
    const CellSample row = sample_cell(map.row_cdf, map.height, u.x);
    const CellSample column =
        sample_cell(map.column_cdfs + size_t{row.cell} * map.width, map.width, u.y);

    // Equal steps in solid angle, not in latitude. Across one row, the sine of the polar angle is
    // as good as linear, so the inverse is a square root.
    const float top = unit_circle(0.5f * row.cell / map.height).y;
    const float bottom = unit_circle(0.5f * (row.cell + 1) / map.height).y;
    const float sine = std::sqrt(glm::mix(top * top, bottom * bottom, row.remainder));
    const float down = saturate(row.remainder * (top + bottom) / max_of(top + sine, 1e-20f));

    const Vec2 uv((column.cell + column.remainder) / map.width, (row.cell + down) / map.height);
    const float pdf = map.texels[size_t{row.cell} * map.width + column.cell].w;
    return {equirect_to_direction(uv) * map.world_to_map, {environment_at(map, uv).radiance, pdf}};
}

}  // namespace triptych
