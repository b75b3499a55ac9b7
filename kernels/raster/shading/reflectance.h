#pragma once

#include "kernels/material/albedo_table.h"
#include "kernels/material/fresnel.h"
#include "kernels/raster/lighting/lighting.h"
#include "kernels/raster/texel.h"
#include "kernels/scene/material.h"

namespace triptych::raster {

/// look_up_albedo() in the GGX table, for any number of lanes.
template <class F>
TRIPTYCH_HOST_DEVICE inline std::array<F, 2> ggx_albedo(const AlbedoTables& tables, const F& cosine,
                                                        const F& roughness) {
    const F x = sqrt_of(clamp_to_unit(cosine)) * (albedo_table_side - 1.0001f);
    const F y = clamp_to_unit(roughness) * (albedo_table_side - 1.0001f);
    const F column = floor_of(x), row = floor_of(y);
    const IntOf<F> index = to_int(row * float{albedo_table_side} + column) << 1;
    const auto read = [&](int32_t offset) {
        const auto entry = Lanes<F>::gather_two(&tables.ggx[offset].x, index);
        return Uv<F>{entry[0], entry[1]};
    };
    const Uv<F> albedo =
        blend(blend(read(0), read(1), x - column),
              blend(read(albedo_table_side), read(albedo_table_side + 1), x - column), y - row);
    return {albedo.u, albedo.v};
}

/// Leans a shading normal just enough to face the eye.
template <class F>
TRIPTYCH_HOST_DEVICE inline Triple<F> facing_eye(const Triple<F>& normal, const Triple<F>& to_eye) {
    return unit(normal + to_eye * max_of(F(0.02f) - dot(normal, to_eye), F(0.0f)));
}

/// Lambert's law, per unit of albedo and irradiance.
template <class F>
TRIPTYCH_HOST_DEVICE inline F matte_response(const Incidence<F>& incidence,
                                             const Triple<F>& normal) {
    return max_of(dot(normal, incidence.direction), F(0.0f)) * inv_pi;
}

template <class F>
struct MetalRoughness {
    Triple<F> base_color;
    F metallic;
    F roughness;
    F specular;
    Triple<F> metal_f0;
    Triple<F> dielectric_f0;  ///< With `specular` multiplied in.
};

TRIPTYCH_HOST_DEVICE inline Vec3 dielectric_f0(const Material& material, Vec3 specular_color,
                                               float specular) {
    return min_of(normal_reflectance(material.ior) * specular_color, Vec3(1.0f)) * specular;
}

/// The base layer of Bsdf, split into what it reflects in all, which is what soft light needs.
template <class F>
struct Reflectance {
    Triple<F> f0;
    F f90;
    Triple<F> glossy;    ///< In the GGX lobe.
    Triple<F> entering;  ///< Into the dielectric, times its colour: scattered or transmitted.
    Triple<F> repeated;  ///< By a rough metal after more than one facet; as good as diffuse.

    TRIPTYCH_HOST_DEVICE Reflectance(const AlbedoTables& tables, const MetalRoughness<F>& m,
                                     const F& cosine) {
        const auto [scale, bias] = ggx_albedo(tables, cosine, m.roughness);
        f0 = blend(m.dielectric_f0, m.metal_f0, m.metallic);
        f90 = blend(m.specular, F(1.0f), m.metallic);
        glossy = f0 * scale + Triple<F>(f90 * bias);
        const F strongest = max_of(m.dielectric_f0.x, max_of(m.dielectric_f0.y, m.dielectric_f0.z));
        entering =
            m.base_color * ((F(1.0f) - m.metallic) *
                            max_of(F(1.0f) - strongest * scale - m.specular * bias, F(0.0f)));
        const F escaped = min_of(scale + bias, F(1.0f)), lost = F(1.0f) - escaped;
        const auto returned = [&](const F& metal) {
            const F mean = metal * (20.0f / 21.0f) + 1.0f / 21.0f;
            return mean * mean * escaped * lost * m.metallic /
                   max_of(F(1.0f) - mean * lost, F(1e-4f));
        };
        repeated = {returned(m.metal_f0.x), returned(m.metal_f0.y), returned(m.metal_f0.z)};
    }

    /// The GGX lobe times the cosine at the lamp. It widens by the size of a round lamp, so that
    /// mirrors show that too; a narrow one reflects the shape of a flat lamp.
    TRIPTYCH_HOST_DEVICE Triple<F> highlight(const Lamp& lamp, const Incidence<F>& incidence,
                                             const LitPoint<F>& point, const Triple<F>& normal,
                                             const F& roughness) const {
        const Triple<F> half = unit(point.to_eye + incidence.direction);
        const F alpha = square(roughness);
        const F alpha2 = min_of(square(alpha) + square(incidence.spread * 0.35f) + 2e-5f, F(1.0f));
        const F cos_o = max_of(dot(normal, point.to_eye), F(1e-4f));
        const F cos_i = max_of(dot(normal, incidence.direction), F(0.0f));
        const Triple<F> tilt = cross(normal, half);
        const F facets = alpha2 / square(blend(alpha2, F(1.0f), dot(tilt, tilt)));
        const auto stretched = [&](const F& c) { return sqrt_of(blend(alpha2, F(1.0f), c * c)); };
        const F visibility = F(0.5f) / (cos_i * stretched(cos_o) + cos_o * stretched(cos_i));
        const F grazing = clamp_to_unit(F(1.0f) - dot(point.to_eye, half));
        const Triple<F> fresnel = blend(f0, Triple<F>(f90), square(square(grazing)) * grazing);
        Triple<F> lobe = fresnel * (facets * visibility * cos_i * inv_pi);
        if (lamp.half_sides[0] == Vec3(0.0f)) return lobe;

        const F shaped = clamp_to_unit(F(1.5f) - alpha * 2.0f / incidence.spread);
        if (!any_of(shaped > 0.0f)) return lobe;
        const F share = share_on_lamp(lamp, point.position, normal * (cos_o * 2.0f) - point.to_eye,
                                      alpha * 1.5f + 1e-3f);
        return blend(lobe, glossy * (share / max_of(incidence.solid_angle, F(1e-12f))), shaped);
    }
};

}  // namespace triptych::raster
