#pragma once

#include "kernels/material/inputs.h"
#include "kernels/material/iridescence.h"
#include "kernels/raster/shading/reflectance.h"

namespace triptych::raster {

/// Clearcoat over sheen over the base, as in Bsdf, with each layer's reflection as a whole.
class LayerStack {
public:
    /// The normals of `inputs` are on the eye's side.
    TRIPTYCH_HOST_DEVICE LayerStack(const AlbedoTables& tables, const MaterialView& material,
                                    const MaterialInputs& inputs, Vec3 to_eye)
        : inputs_(inputs),
          normal_(facing_eye<float>(inputs.normal, to_eye)),
          coat_normal_(facing_eye<float>(inputs.clearcoat_normal, to_eye)),
          base_(tables, base_layer(material, inputs, dot(normal_, to_eye)), dot(normal_, to_eye)),
          coat_(base_) {
        if (inputs.clearcoat > 0.0f) {
            coat_ = {tables,
                     {Vec3(0.0f), 0.0f, inputs.clearcoat_roughness, 1.0f, Vec3(0.0f), Vec3(0.04f)},
                     dot(coat_normal_, to_eye)};
            reaching_ -= inputs.clearcoat * coat_.glossy.x;
        }
        Vec3 sheen(0.0f);
        if (max_component(inputs.sheen_color) > 0.0f) {
            const float albedo = min_of(
                look_up_albedo(tables.sheen, dot(normal_, to_eye), inputs.sheen_roughness), 1.0f);
            sheen = inputs.sheen_color * (albedo * reaching_);
            reaching_ *= 1.0f - max_component(inputs.sheen_color) * albedo;
        }
        matte_ =
            (base_.entering * (1.0f - inputs.transmission) + base_.repeated) * reaching_ + sheen;
    }

    TRIPTYCH_HOST_DEVICE Vec3 transmitted() const {
        return to_vec3(base_.entering) * (inputs_.transmission * reaching_);
    }

    TRIPTYCH_HOST_DEVICE Triple<float> under_soft_light(const Lighting& lighting,
                                                        const LitPoint<float>& point) const {
        const SoftLight<float> soft(lighting, point);
        Triple<float> mirror = normal_;
        float roughness = inputs_.roughness;
        if (inputs_.anisotropy > 0.0f) {
            // A brushed surface reflects like a bundle of threads: bend the normal round them.
            const Triple<float> thread =
                unit(cross(normal_, Triple<float>(inputs_.anisotropy_direction)));
            const Triple<float> round = unit(cross(cross(thread, point.to_eye), thread));
            mirror = unit(blend(round, normal_,
                                square(square(1.0f - inputs_.anisotropy * (1.0f - roughness)))));
            roughness = max_of(roughness, 0.4f * inputs_.anisotropy);
        }
        Triple<float> color = soft.glossy(mirror, roughness) * base_.glossy * reaching_;
        if (matte_.x + matte_.y + matte_.z > 0.0f) color += soft.diffuse(normal_, matte_);
        if (inputs_.clearcoat > 0.0f)
            color += soft.glossy(coat_normal_, inputs_.clearcoat_roughness) * coat_.glossy *
                     inputs_.clearcoat;
        return color;
    }

    TRIPTYCH_HOST_DEVICE Triple<float> under_lamps(const Lighting& lighting,
                                                   const LitPoint<float>& point) const {
        return lamp_light(
            lighting, point, [&](const Lamp& lamp, const Incidence<float>& incidence) {
                Triple<float> color =
                    matte_ * matte_response(incidence, normal_) +
                    base_.highlight(lamp, incidence, point, normal_, inputs_.roughness) * reaching_;
                if (inputs_.clearcoat > 0.0f)
                    color += coat_.highlight(lamp, incidence, point, coat_normal_,
                                             inputs_.clearcoat_roughness) *
                             inputs_.clearcoat;
                return color;
            });
    }

private:
    TRIPTYCH_HOST_DEVICE static MetalRoughness<float> base_layer(const Material& material,
                                                                 const MaterialInputs& inputs,
                                                                 float cosine) {
        const auto under_film = [&](Vec3 f0) {
            if (!(inputs.iridescence > 0.0f)) return f0;
            return glm::mix(
                f0,
                thin_film_f0(cosine, material.iridescence_ior, inputs.iridescence_thickness_nm, f0),
                inputs.iridescence);
        };
        return {inputs.base_color,
                inputs.metallic,
                inputs.roughness,
                inputs.specular,
                under_film(inputs.base_color),
                under_film(dielectric_f0(material, inputs.specular_color, inputs.specular))};
    }

    const MaterialInputs& inputs_;
    Triple<float> normal_, coat_normal_;
    Reflectance<float> base_, coat_;
    Triple<float> matte_;
    float reaching_ = 1.0f;  ///< The base.
};

}  // namespace triptych::raster
