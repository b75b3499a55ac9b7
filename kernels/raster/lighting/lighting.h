#pragma once

#include <span>

#include "kernels/raster/lighting/environment_light.h"
#include "kernels/raster/lighting/light_volume.h"
#include "kernels/raster/lighting/shadow.h"

namespace triptych::raster {

/// Everything that lights a frame.
struct Lighting {
    EnvironmentView backdrop;
    BlurredEnvironment environment;
    LightVolume volume;
    std::span<const Lamp> lamps;
    Vec3 wander{0.0f};  ///< See lamp_visibility().
};

/// A point to be lit. Normals are of unit length and on the eye's side.
template <class F>
struct LitPoint {
    Triple<F> position;
    Triple<F> geometric_normal;
    Triple<F> smooth_normal;
    Triple<F> to_eye;
    F openness;  ///< One less ambient occlusion.
    F bulge;     ///< How far above the point the smooth surface lies: see terminator_lift().
};

/// Adds up `reflect(lamp, incidence)`, per unit of irradiance, over the lamps that reach the point.
template <class F, class Reflect>
TRIPTYCH_HOST_DEVICE inline Triple<F> lamp_light(const Lighting& lighting, const LitPoint<F>& point,
                                                 Reflect&& reflect) {
    Triple<F> sum(F(0.0f));
    for (const Lamp& lamp : lighting.lamps) {
        const Incidence<F> incidence = incidence_from(lamp, point.position);
        const auto faces = dot(incidence.direction, point.smooth_normal) > 0.0f &&
                           dot(incidence.irradiance, Triple<F>(F(1.0f))) > 0.0f;
        if (!any_of(faces)) continue;
        // Wider than the tracer's ramp, since a shadow map's filter reaches round the horizon.
        constexpr float grazing_cosine = 0.2f;
        const F grazing = clamp_to_unit(F(1.0f) - dot(incidence.direction, point.geometric_normal) *
                                                      (1.0f / grazing_cosine));
        const Triple<F> lifted = point.position + point.geometric_normal * (point.bulge * grazing);
        const F seen = select(
            faces,
            lamp_visibility(lamp, incidence, lifted, point.geometric_normal, lighting.wander),
            F(0.0f));
        if (any_of(seen > 0.0f)) sum += reflect(lamp, incidence) * incidence.irradiance * seen;
    }
    return sum;
}

/// The light at one point that comes from no lamp.
template <class F>
class SoftLight {
public:
    TRIPTYCH_HOST_DEVICE SoftLight(const Lighting& lighting, const LitPoint<F>& point)
        : lighting_(lighting),
          point_(point),
          around_(surroundings_at(lighting.volume, point.position, point.smooth_normal,
                                  point.to_eye)) {}

    /// What a Lambertian surface reflects. A bright one lights its own crevices.
    TRIPTYCH_HOST_DEVICE Triple<F> diffuse(const Triple<F>& normal, const Triple<F>& albedo) const {
        const F returned = (F(1.0f) - point_.openness) * 0.7f;
        const auto channel = [&](const F& a) {
            return a * point_.openness / (F(1.0f) - min_of(a, F(1.0f)) * returned);
        };
        return around_.radiance(lighting_.volume, normal,
                                diffuse_environment(lighting_.environment, normal)) *
               Triple<F>(channel(albedo.x), channel(albedo.y), channel(albedo.z));
    }

    /// The mean radiance over a GGX lobe, which leans towards the normal as it widens.
    TRIPTYCH_HOST_DEVICE Triple<F> glossy(const Triple<F>& normal, const F& roughness) const {
        const Triple<F> mirrored = normal * (dot(normal, point_.to_eye) * 2.0f) - point_.to_eye;
        const Triple<F> direction = unit(blend(mirrored, normal, roughness * roughness * 0.85f));
        return around_.radiance(lighting_.volume, direction,
                                glossy_environment(lighting_.environment, direction, roughness)) *
               point_.openness;
    }

private:
    const Lighting& lighting_;
    const LitPoint<F>& point_;
    Surroundings<F> around_;
};

}  // namespace triptych::raster
