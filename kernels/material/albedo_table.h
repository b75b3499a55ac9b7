#pragma once

#include "kernels/core/math.h"

// How much light a lobe scatters in all, by viewing angle and roughness. Layers use these to pass
// on exactly what they do not reflect, and rough lobes to restore what single scattering loses.

namespace triptych {

inline constexpr int albedo_table_side = 32;
inline constexpr int albedo_table_size = albedo_table_side * albedo_table_side;

/// Anisotropic GGX has a table for each strength, and within that for each direction of view, by
/// the square root of the azimuth's cosine.
inline constexpr int anisotropy_levels = 13;
inline constexpr int azimuth_levels = 9;

/// Rows run over roughness and columns over the square root of the cosine, both from 0 to 1,
/// which spends the columns on grazing angles, where albedo changes fastest.
struct AlbedoTables {
    /// Single-scattering GGX with Schlick's Fresnel reflects f0 * x + f90 * y.
    const Vec2* ggx = nullptr;
    /// The cosine-weighted mean of each row of `ggx`.
    const Vec2* ggx_mean = nullptr;
    const Vec2* anisotropic_ggx = nullptr;
    const Vec2* anisotropic_ggx_mean = nullptr;  ///< A row of means for each strength.
    const float* sheen = nullptr;
    /// Rough glass, reflection and refraction together: for each index of refraction in the scene,
    /// one table from outside and one from inside.
    const float* glass = nullptr;
};

struct TablePosition {
    int index;
    float weight;  ///< Of the next entry.
};

TRIPTYCH_HOST_DEVICE inline TablePosition table_position(float x, int entries = albedo_table_side) {
    const float position = saturate(x) * (static_cast<float>(entries) - 1.0001f);
    const int index = static_cast<int>(position);
    return {index, position - static_cast<float>(index)};
}

template <class T>
TRIPTYCH_HOST_DEVICE T interpolate_row(const T* row, TablePosition at) {
    return row[at.index] + (row[at.index + 1] - row[at.index]) * at.weight;
}

template <class T>
TRIPTYCH_HOST_DEVICE T look_up_albedo(const T* table, float cosine, float roughness) {
    const TablePosition column = table_position(safe_sqrt(cosine));
    const TablePosition row = table_position(roughness);
    const T smoother = interpolate_row(table + row.index * albedo_table_side, column);
    const T rougher = interpolate_row(table + (row.index + 1) * albedo_table_side, column);
    return smoother + (rougher - smoother) * row.weight;
}

/// `direction` is in the frame of the anisotropy.
TRIPTYCH_HOST_DEVICE inline Vec2 look_up_anisotropic_albedo(const Vec2* tables, Vec3 direction,
                                                            float roughness, float anisotropy) {
    const float across = max_of(square(direction.x) + square(direction.y), 1e-12f);
    const TablePosition azimuth =
        table_position(std::sqrt(std::sqrt(square(direction.x) / across)), azimuth_levels);
    const TablePosition level = table_position(anisotropy, anisotropy_levels);
    Vec2 sum(0.0f);
    for (int corner = 0; corner < 4; ++corner) {
        const int table = (level.index + corner / 2) * azimuth_levels + azimuth.index + corner % 2;
        const float weight = (corner / 2 ? level.weight : 1.0f - level.weight) *
                             (corner % 2 ? azimuth.weight : 1.0f - azimuth.weight);
        sum += weight * look_up_albedo(tables + table * albedo_table_size, direction.z, roughness);
    }
    return sum;
}

TRIPTYCH_HOST_DEVICE inline Vec2 look_up_mean_albedo(const AlbedoTables& tables, float roughness,
                                                     float anisotropy) {
    const TablePosition row = table_position(roughness);
    if (anisotropy == 0.0f) return interpolate_row(tables.ggx_mean, row);
    const TablePosition level = table_position(anisotropy, anisotropy_levels);
    const Vec2* weaker = tables.anisotropic_ggx_mean + level.index * albedo_table_side;
    return glm::mix(interpolate_row(weaker, row), interpolate_row(weaker + albedo_table_side, row),
                    level.weight);
}

}  // namespace triptych
