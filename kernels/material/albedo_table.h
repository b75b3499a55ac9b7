#pragma once

#include "kernels/core/math.h"

// How much light a lobe scatters in all, by viewing angle and roughness. Layers use these to pass
// on exactly what they do not reflect, and rough lobes to restore what single scattering loses.

namespace triptych {

inline constexpr int albedo_table_side = 32;
inline constexpr int albedo_table_size = albedo_table_side * albedo_table_side;

/// Rows run over roughness and columns over the square root of the cosine, both from 0 to 1,
/// which spends the columns on grazing angles, where albedo changes fastest.
struct AlbedoTables {
    /// Single-scattering GGX with Schlick's Fresnel reflects f0 * x + f90 * y.
    const Vec2* ggx = nullptr;
    /// The cosine-weighted mean of each row of `ggx`.
    const Vec2* ggx_mean = nullptr;
    const float* sheen = nullptr;
    /// Rough glass, reflection and refraction together: for each index of refraction in the scene,
    /// one table from outside and one from inside.
    const float* glass = nullptr;
};

struct TablePosition {
    int index;
    float weight;  ///< Of the next entry.
};

TRIPTYCH_HOST_DEVICE inline TablePosition table_position(float x) {
    const float position = saturate(x) * (albedo_table_side - 1.0001f);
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

}  // namespace triptych
