#pragma once

#include "kernels/light/environment.h"
#include "kernels/raster/lanes.h"

namespace triptych::raster {

/// Levels 0 to 5 are for GGX roughness 0 to 1. The last is a cosine lobe, as a diffuse surface has.
inline constexpr int32_t roughest_level = 5;

/// The environment without its sun, blurred for each roughness. A level is an octahedral map with
/// samples on its very edges, so lookups never wrap.
struct BlurredEnvironment {
    /// Two words for each level, its first texel and its cells across; then the texels, as RGB9E5.
    const uint32_t* words = nullptr;
    glm::mat3 world_to_map{1.0f};
    float scale = 1.0f;
};

/// Both coordinates run from -1 to 1, with +Y in the middle.
inline Vec3 octahedron_to_direction(Vec2 at) {
    const float y = 1.0f - std::abs(at.x) - std::abs(at.y);
    const float fold = max_of(-y, 0.0f);
    return glm::normalize(
        Vec3(at.x - std::copysign(fold, at.x), y, at.y - std::copysign(fold, at.y)));
}

template <class F>
TRIPTYCH_HOST_DEVICE inline Triple<F> rotated(const glm::mat3& m, const Triple<F>& v) {
    return Triple<F>(m[0]) * v.x + Triple<F>(m[1]) * v.y + Triple<F>(m[2]) * v.z;
}

/// Where a world direction is in the octahedral map, from 0 to 1.
template <class F>
TRIPTYCH_HOST_DEVICE inline std::array<F, 2> octahedron_position(const BlurredEnvironment& map,
                                                                 const Triple<F>& direction) {
    const Triple<F> d = rotated(map.world_to_map, direction);
    const F scale = F(0.5f) / (abs_of(d.x) + abs_of(d.y) + abs_of(d.z));
    const F fold = max_of(-d.y, F(0.0f));
    return {clamp_to((d.x + select(d.x < 0.0f, -fold, fold)) * scale + 0.5f, 0.0f, 0.99999f),
            clamp_to((d.z + select(d.z < 0.0f, -fold, fold)) * scale + 0.5f, 0.0f, 0.99999f)};
}

template <class F>
TRIPTYCH_HOST_DEVICE inline Triple<F> read_level(const BlurredEnvironment& map,
                                                 const std::array<F, 2>& position,
                                                 const IntOf<F>& first, const IntOf<F>& cells,
                                                 const F& weight) {
    using Int = IntOf<F>;
    const F x = position[0] * to_float(cells), y = position[1] * to_float(cells);
    const Int column = to_int(x), row = to_int(y);
    const F right = x - to_float(column), below = y - to_float(row);
    const auto decode = [](const Int& texel, const F& share) {
        const F step = float_from_bits((((texel >> 27) & 31) + (127 - 24)) << 23) * share;
        return Triple<F>(to_float(texel & 511), to_float((texel >> 9) & 511),
                         to_float((texel >> 18) & 511)) *
               step;
    };
    const auto along_row = [&](const Int& index, const F& share) {
        const auto pair = gather_pairs(map.words, index);
        return decode(pair[0], share - share * right) + decode(pair[1], share * right);
    };
    const Int index = first + row * (cells + 1) + column;
    const F scale = weight * map.scale;
    return along_row(index, scale - scale * below) + along_row(index + cells + 1, scale * below);
}

/// The mean radiance that a diffuse surface receives.
template <class F>
TRIPTYCH_HOST_DEVICE inline Triple<F> diffuse_environment(const BlurredEnvironment& map,
                                                          const Triple<F>& normal) {
    const auto level = gather_pairs(map.words, 2 * roughest_level);
    return read_level<F>(map, octahedron_position(map, normal), level[0], level[1], F(1.0f));
}

template <class F>
TRIPTYCH_HOST_DEVICE inline Triple<F> glossy_environment(const BlurredEnvironment& map,
                                                         const Triple<F>& direction,
                                                         const F& roughness) {
    const std::array<F, 2> position = octahedron_position(map, direction);
    const F level = clamp_to(roughness, 0.0f, 0.9999f) * float{roughest_level};
    const IntOf<F> index = to_int(level);
    const F rougher = level - to_float(index);
    const auto fine = gather_pairs(map.words, index + index);
    const auto coarse = gather_pairs(map.words + 2, index + index);
    return read_level<F>(map, position, fine[0], fine[1], F(1.0f) - rougher) +
           read_level<F>(map, position, coarse[0], coarse[1], rougher);
}

/// atan2 in turns, within 2e-6 (Abramowitz and Stegun 4.4.47).
template <class F>
TRIPTYCH_HOST_DEVICE inline F angle_in_turns(const F& y, const F& x) {
    const F t = min_of(abs_of(x), abs_of(y)) / max_of(max_of(abs_of(x), abs_of(y)), F(1e-30f));
    const F s = t * t;
    F angle =
        ((((s * 0.0208351f - 0.0851330f) * s + 0.1801410f) * s - 0.3302995f) * s + 0.9998660f) * t *
        (0.5f * inv_pi);
    angle = select(abs_of(y) > abs_of(x), F(0.25f) - angle, angle);
    angle = select(x < 0.0f, F(0.5f) - angle, angle);
    return select(y < 0.0f, -angle, angle);
}

/// environment_towards() for any number of lanes. `direction` need not be of unit length.
template <class F>
TRIPTYCH_HOST_DEVICE inline Triple<F> backdrop(const EnvironmentView& map,
                                               const Triple<F>& direction) {
    using Int = IntOf<F>;
    if (map.width == 1 && map.height == 1) return Vec3(map.texels[0]) * map.strength;
    const Triple<F> d = rotated(map.world_to_map, direction);
    const auto width = static_cast<int32_t>(map.width), height = static_cast<int32_t>(map.height);
    const F u = clamp_to_unit(angle_in_turns(d.z, d.x) + 0.5f);
    const F v = clamp_to_unit(angle_in_turns(sqrt_of(d.x * d.x + d.z * d.z), d.y) * 2.0f);
    const F x = u * to_float(width) + 0.5f, y = v * to_float(height) + 0.5f;
    const Int column = to_int(x), row = to_int(y);

    Triple<F> radiance(F(0.0f));
    // Neighbouring pixels nearly always lie between the same four texels.
    for_each_distinct(row << 16 | column, [&](int32_t cell, const MaskOf<F>& here) {
        const int32_t next_x = cell & 0xffff, next_y = cell >> 16;
        const auto along_row = [&](int32_t index) {
            const Vec4* texels = map.texels + static_cast<size_t>(index) * width;
            return blend<Triple<F>>(Vec3(texels[next_x > 0 ? next_x - 1 : width - 1]),
                                    Vec3(texels[next_x < width ? next_x : 0]),
                                    x - to_float(column));
        };
        radiance = choose<F>(here,
                             blend(along_row(max_of(next_y - 1, 0)),
                                   along_row(min_of(next_y, height - 1)), y - to_float(row)),
                             radiance);
    });
    return radiance * F(map.strength);
}

}  // namespace triptych::raster
