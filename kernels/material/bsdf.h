#pragma once

#include "kernels/core/frame.h"
#include "kernels/material/fresnel.h"
#include "kernels/material/ggx.h"
#include "kernels/material/inputs.h"
#include "kernels/material/iridescence.h"
#include "kernels/material/sheen.h"

namespace triptych {

struct BsdfValue {
    Vec3 value{0.0f};  ///< Times the cosine at the light.
    float pdf = 0.0f;  ///< With which sample() draws the direction, per unit solid angle.
};

struct BsdfSample {
    Vec3 direction{0.0f};
    Vec3 weight{0.0f};  ///< Value over density.
    float pdf = 0.0f;   ///< Zero if the sample failed; infinite for a mirror or smooth glass.
    bool transmitted = false;
};

/// Turns a shading normal just enough that the mirror image of `to_eye` clears the real surface
/// (Keller et al. 2017). Without this, smoothed and normal-mapped silhouettes go black.
TRIPTYCH_HOST_DEVICE inline Vec3 visible_normal(Vec3 shading, Vec3 geometric, Vec3 to_eye) {
    const Vec3 mirrored = reflect_about(to_eye, shading);
    const float clearance = min_of(0.5f * glm::dot(to_eye, geometric), 0.01f);
    const float height = glm::dot(mirrored, geometric);
    if (height >= clearance && glm::dot(to_eye, shading) > 0.0f) return shading;
    const Vec3 raised = mirrored + geometric * max_of(clearance - height, 0.0f);
    return normalize_or(to_eye + normalize_or(raised, geometric), geometric);
}

/// glTF's material at one point, seen from one direction. From the top: clearcoat, sheen, then a
/// blend of metal, an opaque or thin-walled dielectric, and solid glass, which share one GGX
/// distribution. Each layer passes on what its albedo table says it does not reflect, and the
/// light that single-scattering GGX loses returns in the diffuse lobe (Kulla and Conty 2017), so
/// a white surface of any roughness absorbs nothing.
template <MaterialSet Set>
class Bsdf {
public:
    /// `geometric_normal` is on the front side; `to_eye` may be on either.
    TRIPTYCH_HOST_DEVICE Bsdf(const AlbedoTables& tables, const MaterialView& material,
                              const MaterialInputs& inputs, Vec3 geometric_normal, Vec3 to_eye)
        : tables_(tables),
          ggx_(make_ggx(inputs.roughness, inputs.anisotropy)),
          roughness_(inputs.roughness),
          anisotropy_(layered ? inputs.anisotropy : 0.0f) {
        const bool front = glm::dot(geometric_normal, to_eye) >= 0.0f;
        const float side = front ? 1.0f : -1.0f;
        const Vec3 normal = visible_normal(inputs.normal * side, geometric_normal * side, to_eye);
        frame_ = anisotropy_ > 0.0f ? frame_around(normal, inputs.anisotropy_direction)
                                    : frame_around(normal);
        o_ = above_horizon(frame_.to_local(to_eye));
        float passed = 1.0f;
        if constexpr (layered) {
            if (inputs.clearcoat > 0.0f) {
                const Vec3 coat_normal = inputs.clearcoat_normal * side;
                passed *=
                    add_coat(inputs, visible_normal(coat_normal, geometric_normal * side, to_eye));
            }
            if (max_component(inputs.sheen_color) > 0.0f) passed *= add_sheen(inputs, passed);
        }
        add_base(material, inputs, front, passed);

        const float total =
            chance_.diffuse + chance_.specular + chance_.thin + chance_.glass + chance_.coat;
        const float scale = total > 0.0f ? 1.0f / total : 0.0f;
        chance_ = {chance_.diffuse * scale, chance_.specular * scale, chance_.thin * scale,
                   chance_.glass * scale, chance_.coat * scale};
    }

    /// On the eye's side. Light from below it is transmitted.
    TRIPTYCH_HOST_DEVICE Vec3 normal() const { return frame_.normal; }

    /// False for mirrors and smooth glass, for which sampling a light is wasted.
    TRIPTYCH_HOST_DEVICE bool has_spread() const {
        return chance_.diffuse > 0.0f || !ggx_.is_mirror() ||
               (chance_.coat > 0.0f && !coat_ggx_.is_mirror());
    }

    /// Mirror lobes are left out: only sample() can find them.
    TRIPTYCH_HOST_DEVICE BsdfValue evaluate(Vec3 to_light) const {
        return evaluate_local(frame_.to_local(to_light));
    }

    /// Picks one lobe with `u_lobe`, and weighs the direction against all of them.
    TRIPTYCH_HOST_DEVICE BsdfSample sample(float u_lobe, Vec2 u) const {
        Vec3 i;
        bool transmitted = false;
        if (u_lobe < chance_.diffuse) {
            i = square_to_cosine_hemisphere(u);
        } else if (layered && u_lobe >= 1.0f - chance_.coat) {
            if (coat_ggx_.is_mirror()) {
                const float fresnel = fresnel_schlick(coat_f0, 1.0f, glm::dot(o_, coat_normal_));
                return mirror(reflect_about(o_, coat_normal_), Vec3(coat_ * fresnel), chance_.coat);
            }
            const Frame coat = frame_around(coat_normal_);
            const Vec3 o = above_horizon(coat.to_local(o_));
            i = coat.to_world(reflect_about(o, coat_ggx_.square_to_visible_normal(o, u)));
        } else {
            const Vec3 h = ggx_.is_mirror() ? Vec3(0, 0, 1) : ggx_.square_to_visible_normal(o_, u);
            const float cosine = glm::dot(o_, h);
            const float fresnel = glass_fresnel(cosine);
            const float reflects = chance_.specular + chance_.glass * fresnel;
            const float u_rest = u_lobe - chance_.diffuse;
            i = reflect_about(o_, h);
            transmitted = layered && u_rest >= reflects;
            if (!transmitted) {
                if (ggx_.is_mirror()) return mirror(i, reflectance(cosine, fresnel), reflects);
            } else if (chance_.thin > 0.0f) {
                i.z = -i.z;
                if (ggx_.is_mirror()) return mirror(i, transmittance_, chance_.thin);
            } else {
                i = refract_through(o_, h, eta_);
                if (ggx_.is_mirror()) return mirror(i, transmittance_, chance_.glass);
            }
        }
        if (transmitted != (i.z < 0.0f)) return {};
        const BsdfValue all = evaluate_local(i);
        if (!(all.pdf > 0.0f)) return {};
        return {frame_.to_world(i), all.value / all.pdf, all.pdf, transmitted};
    }

private:
    static constexpr bool layered = Set == MaterialSet::layered;
    static constexpr float coat_f0 = 0.04f;

    TRIPTYCH_HOST_DEVICE static Vec3 above_horizon(Vec3 v) {
        return {v.x, v.y, max_of(v.z, 1e-5f)};
    }

    /// The isotropic roughness whose table stands in for that of anisotropic glass.
    TRIPTYCH_HOST_DEVICE float equivalent_roughness() const {
        return std::sqrt(std::sqrt(ggx_.alpha.x * ggx_.alpha.y));
    }

    TRIPTYCH_HOST_DEVICE Vec2 ggx_albedo(Vec3 v) const {
        if (ggx_.is_mirror()) return {1.0f - schlick_weight(v.z), schlick_weight(v.z)};
        if (anisotropy_ > 0.0f)
            return look_up_anisotropic_albedo(tables_.anisotropic_ggx, v, roughness_, anisotropy_);
        return look_up_albedo(tables_.ggx, v.z, roughness_);
    }

    /// Returns the share of light that reaches the layers below; so does add_sheen().
    TRIPTYCH_HOST_DEVICE float add_coat(const MaterialInputs& inputs, Vec3 normal) {
        coat_ = inputs.clearcoat;
        coat_ggx_ = make_ggx(inputs.clearcoat_roughness);
        coat_normal_ = frame_.to_local(normal);
        const Vec2 albedo =
            look_up_albedo(tables_.ggx, glm::dot(o_, coat_normal_), inputs.clearcoat_roughness);
        chance_.coat = coat_ * (coat_f0 * albedo.x + albedo.y);
        return 1.0f - chance_.coat;
    }

    TRIPTYCH_HOST_DEVICE float add_sheen(const MaterialInputs& inputs, float arriving) {
        const float albedo = look_up_albedo(tables_.sheen, o_.z, inputs.sheen_roughness);
        sheen_ = inputs.sheen_color * (arriving / max_of(albedo, 1.0f));
        sheen_roughness_ = inputs.sheen_roughness;
        chance_.diffuse = average(sheen_) * albedo;
        return 1.0f - max_component(inputs.sheen_color) * min_of(albedo, 1.0f);
    }

    TRIPTYCH_HOST_DEVICE void add_base(const MaterialView& material, const MaterialInputs& inputs,
                                       bool front, float arriving) {
        Vec3 metal_f0 = inputs.base_color;
        Vec3 dielectric_f0 =
            min_of(normal_reflectance(material.ior) * inputs.specular_color, Vec3(1.0f)) *
            inputs.specular;
        if (layered && inputs.iridescence > 0.0f) {
            const auto under_film = [&](Vec3 f0) {
                const Vec3 film = thin_film_f0(o_.z, material.iridescence_ior,
                                               inputs.iridescence_thickness_nm, f0);
                return glm::mix(f0, film, inputs.iridescence);
            };
            metal_f0 = under_film(metal_f0);
            dielectric_f0 = under_film(dielectric_f0);
        }

        // Below this, refraction bends too little for half vectors to be recovered from it.
        constexpr float min_solid_ior = 1.001f;
        const bool solid = layered && material.solid && material.ior >= min_solid_ior;
        const float metal = arriving * inputs.metallic;
        const float clear = layered ? (arriving - metal) * inputs.transmission : 0.0f;
        const float dielectric = arriving - metal - (solid ? clear : 0.0f);
        f0_ = metal * metal_f0 + dielectric * dielectric_f0;
        f90_ = metal + dielectric * inputs.specular;

        const Vec2 albedo = ggx_albedo(o_);
        const Vec2 mean = look_up_mean_albedo(tables_, roughness_, anisotropy_);
        chance_.specular = average(f0_) * albedo.x + f90_ * albedo.y;

        dielectric_ = {max_component(dielectric_f0), inputs.specular};
        const float entering = max_of(1.0f - glm::dot(dielectric_, albedo), 0.0f);
        const Vec3 diffuse = inputs.base_color * ((arriving - metal - clear) * entering);
        diffuse_ = diffuse * (inv_pi / max_of(1.0f - glm::dot(dielectric_, mean), 1e-4f));
        chance_.diffuse += average(diffuse);

        if (metal > 0.0f && !ggx_.is_mirror()) {
            const float escaped = mean.x + mean.y;
            const Vec3 fresnel = metal_f0 + (1.0f - metal_f0) * (1.0f / 21.0f);  // Schlick's mean.
            const Vec3 returned = fresnel * fresnel * escaped /
                                  (1.0f - fresnel * (1.0f - escaped)) *
                                  (metal * max_of(1.0f - albedo.x - albedo.y, 0.0f));
            interreflection_ = returned * (inv_pi / max_of(1.0f - escaped, 1e-4f));
            chance_.diffuse += average(returned);
        }

        if (clear <= 0.0f) return;
        if (solid) {
            add_glass(material, inputs, dielectric_f0, front, clear);
        } else {
            transmittance_ = inputs.base_color * (clear * entering / (albedo.x + albedo.y));
            chance_.thin = average(inputs.base_color) * clear * entering;
        }
    }

    TRIPTYCH_HOST_DEVICE void add_glass(const MaterialView& material, const MaterialInputs& inputs,
                                        Vec3 f0, bool front, float share) {
        const float* table = tables_.glass + material.glass_table + (front ? 0 : albedo_table_size);
        // Glass has no diffuse lobe to return lost light in, so both lobes grow (Turquin 2019).
        glass_ =
            ggx_.is_mirror() ? share : share / look_up_albedo(table, o_.z, equivalent_roughness());
        eta_ = front ? material.ior : 1.0f / material.ior;
        glass_tint_ = front ? f0 - normal_reflectance(material.ior) : Vec3(0.0f);
        // Radiance concentrates by eta squared in the denser medium. The tint applies on the way
        // in and on the way out.
        const float entering =
            min_of((1.0f - max_component(f0)) / (1.0f - normal_reflectance(eta_)), 1.0f);
        transmittance_ = inputs.base_color * (glass_ * (front ? entering : 1.0f) / square(eta_));
        chance_.glass = share;
    }

    TRIPTYCH_HOST_DEVICE float glass_fresnel(float cosine) const {
        return layered && glass_ > 0.0f ? fresnel_dielectric(cosine, eta_) : 0.0f;
    }

    /// Of one facet, for metal, dielectric and glass together.
    TRIPTYCH_HOST_DEVICE Vec3 reflectance(float cosine, float fresnel) const {
        const Vec3 opaque = fresnel_schlick(f0_, f90_, cosine);
        if constexpr (!layered) return opaque;
        return opaque + glass_ * max_of(fresnel + glass_tint_ * (1.0f - fresnel), Vec3(0.0f));
    }

    TRIPTYCH_HOST_DEVICE BsdfSample mirror(Vec3 i, Vec3 value, float chance) const {
        if (!(chance > 0.0f)) return {};
        return {frame_.to_world(i), value / chance, infinity, i.z < 0.0f};
    }

    TRIPTYCH_HOST_DEVICE BsdfValue evaluate_local(Vec3 i) const {
        if (i.z > 0.0f) return evaluate_reflection(i);
        if (layered && i.z < 0.0f && !ggx_.is_mirror()) return evaluate_transmission(i);
        return {};
    }

    TRIPTYCH_HOST_DEVICE BsdfValue evaluate_reflection(Vec3 i) const {
        Vec3 brdf = diffuse_;
        float pdf = chance_.diffuse * square_to_cosine_hemisphere_pdf(i);
        const Vec3 h = glm::normalize(o_ + i);
        const float cosine = glm::dot(o_, h);
        if (chance_.specular + chance_.glass > 0.0f) {
            const Vec2 albedo = ggx_albedo(i);
            brdf = diffuse_ * max_of(1.0f - glm::dot(dielectric_, albedo), 0.0f) +
                   interreflection_ * max_of(1.0f - albedo.x - albedo.y, 0.0f);
            if (!ggx_.is_mirror()) {
                const float fresnel = glass_fresnel(cosine);
                const float facets = ggx_.distribution(h);
                brdf += reflectance(cosine, fresnel) * (facets * ggx_.visibility(o_, i));
                pdf += (chance_.specular + chance_.glass * fresnel) * facets * ggx_.masking(o_);
            }
        }
        if (layered && max_component(sheen_) > 0.0f)
            brdf += sheen_ * sheen_brdf(o_, i, sheen_roughness_);

        BsdfValue result{brdf * i.z, pdf};
        if (layered && coat_ > 0.0f && !coat_ggx_.is_mirror()) {
            const Frame coat = frame_around(coat_normal_);
            const Vec3 coat_o = above_horizon(coat.to_local(o_));
            const Vec3 coat_i = coat.to_local(i);
            const float facets =
                glm::dot(h, coat_normal_) > 0.0f ? coat_ggx_.distribution(coat.to_local(h)) : 0.0f;
            result.value += coat_ * fresnel_schlick(coat_f0, 1.0f, cosine) * facets *
                            coat_ggx_.visibility(coat_o, coat_i) * max_of(coat_i.z, 0.0f);
            result.pdf += chance_.coat * facets * coat_ggx_.masking(coat_o);
        }
        return result;
    }

    TRIPTYCH_HOST_DEVICE BsdfValue evaluate_transmission(Vec3 i) const {
        const float shadowing = ggx_.visibility(o_, i) * -i.z;
        if (chance_.thin > 0.0f) {
            // A thin wall transmits the mirror image of its reflection lobe.
            const float facets = ggx_.distribution(glm::normalize(o_ + Vec3(i.x, i.y, -i.z)));
            return {transmittance_ * (facets * shadowing),
                    chance_.thin * facets * ggx_.masking(o_)};
        }
        if (!(glass_ > 0.0f)) return {};

        // Walter et al. 2007.
        const Vec3 sum = o_ + i * eta_;
        const Vec3 h = glm::normalize(sum.z < 0.0f ? -sum : sum);
        const float cos_o = glm::dot(o_, h);
        const float cos_i = glm::dot(i, h);
        if (!(cos_o > 0.0f && cos_i < 0.0f)) return {};
        const float jacobian = square(eta_) * -cos_i / glm::dot(sum, sum);
        const float facets =
            4.0f * cos_o * jacobian * ggx_.distribution(h) * (1.0f - glass_fresnel(cos_o));
        return {transmittance_ * (facets * shadowing), chance_.glass * facets * ggx_.masking(o_)};
    }

    /// How often sample() picks each lobe: in proportion to the light that it scatters.
    struct Chances {
        float diffuse = 0.0f;
        float specular = 0.0f;
        float thin = 0.0f;
        float glass = 0.0f;
        float coat = 0.0f;
    };

    const AlbedoTables& tables_;
    Ggx ggx_;
    float roughness_;
    float anisotropy_;
    Frame frame_;
    Vec3 o_;  ///< Towards the eye, in frame_.
    Chances chance_;

    Vec3 f0_;
    float f90_;
    Vec2 dielectric_;  ///< The f0 and f90 of the interface above the diffuse base.
    Vec3 diffuse_;
    Vec3 interreflection_{0.0f};

    Vec3 transmittance_{0.0f};
    float glass_ = 0.0f;
    Vec3 glass_tint_{0.0f};  ///< How far specular colour and iridescence move glass's own f0.
    float eta_ = 1.0f;
    float coat_ = 0.0f;
    Ggx coat_ggx_{Vec2(1.0f)};
    Vec3 coat_normal_{0.0f, 0.0f, 1.0f};
    Vec3 sheen_{0.0f};
    float sheen_roughness_ = 0.0f;
};

}  // namespace triptych
