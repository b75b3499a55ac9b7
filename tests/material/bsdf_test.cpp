#include "kernels/material/bsdf.h"

#include "kernels/sampling/sobol.h"
#include "render/scene/scene_tables.h"
#include "scenes/scene_builder.h"
#include "scenes/shapes.h"
#include "tests/material/chi_square.h"

namespace triptych::test {
namespace {

/// A material on the plane z = 0.
class Swatch {
public:
    explicit Swatch(const Material& material) : tables_(scene_of(material), Mipmaps::no) {}

    template <MaterialSet Set = MaterialSet::layered>
    Bsdf<Set> seen_from(Vec3 to_eye) const {
        const SceneView& scene = tables_.view();
        const Surface surface = surface_at(triangle_in(scene, 0), Vec2(0.3f));
        const PointLookup lookup{nullptr, surface.paint};
        return {scene.albedo, scene.materials[0],
                material_inputs<Set>(scene.materials[0], surface, lookup), surface.geometric_normal,
                to_eye};
    }

    /// Light scattered over light received, without the change of radiance inside a solid.
    float albedo(Vec3 to_eye) const {
        constexpr uint32_t count = 8192;
        const Material& material = tables_.view().materials[0];
        const float eta =
            !material.solid ? 1.0f : (to_eye.z > 0.0f ? material.ior : 1.0f / material.ior);
        const auto bsdf = seen_from(to_eye);
        double sum = 0.0;
        for (uint32_t i = 0; i < count; ++i) {
            const SobolSampler sampler(0, 0, i);
            const BsdfSample sample = bsdf.sample(sampler.get_1d(0), sampler.get_2d(1));
            sum += max_component(sample.weight) * (sample.transmitted ? square(eta) : 1.0f);
        }
        return static_cast<float>(sum / count);
    }

private:
    static std::shared_ptr<const Scene> scene_of(const Material& material) {
        SceneBuilder scene("swatch");
        scene.add("swatch", make_quad(Vec3(0.0f), {1, 0, 0}, {0, 1, 0}), material);
        return scene.share();
    }

    SceneTables tables_;
};

Vec3 at_cosine(float cosine, float turns = 0.1f) {
    return {unit_circle(turns) * safe_sqrt(1.0f - square(cosine)), cosine};
}

template <class Edit>
Material with(Material material, Edit edit) {
    edit(material);
    return material;
}

const Vec3 white(1.0f);
const Vec3 orange(0.9f, 0.5f, 0.1f);

Material thin_glass(float roughness) {
    return with(glass(roughness), [](Material& m) { m.solid = false; });
}

Material coated(Material base, float roughness) {
    return with(base, [&](Material& m) {
        m.clearcoat = 1.0f;
        m.clearcoat_roughness = roughness;
    });
}

Material velvet(Vec3 base, float roughness) {
    return with(plastic(base, 0.8f), [&](Material& m) {
        m.sheen_color = white;
        m.sheen_roughness = roughness;
    });
}

Material brushed(Vec3 color, float roughness, float anisotropy) {
    return with(metal(color, roughness), [&](Material& m) {
        m.anisotropy = anisotropy;
        m.anisotropy_rotation_radians = 0.4f;
    });
}

Material pearly(Material base) {
    return with(base, [](Material& m) { m.iridescence = 1.0f; });
}

TEST(Bsdf, EveryLobeIsSampledWithItsDensity) {
    const Material mixture = with(coated(glass(0.6f), 0.5f), [](Material& m) {
        m.metallic = 0.3f;
        m.transmission = 0.5f;
    });
    int index = 0;
    for (const Material& material :
         {lambertian(orange), plastic(orange, 0.4f), metal(orange, 0.4f), metal(orange, 1.0f),
          glass(0.6f), glass(1.0f, 2.4f), thin_glass(0.5f), coated(plastic(orange, 0.7f), 0.4f),
          velvet(orange, 0.5f), brushed(orange, 0.4f, 0.7f), pearly(plastic(orange, 0.5f)),
          mixture}) {
        const Swatch swatch(material);
        for (const float cosine : {0.3f, -0.85f}) {
            const auto bsdf = swatch.seen_from(at_cosine(cosine));
            const auto sample = [&](Vec3 u) -> std::optional<Vec3> {
                const BsdfSample drawn = bsdf.sample(u.x, {u.y, u.z});
                return drawn.pdf > 0.0f ? std::optional(drawn.direction) : std::nullopt;
            };
            EXPECT_TRUE(follows_density(sample, [&](Vec3 d) { return bsdf.evaluate(d).pdf; }))
                << "material " << index << " at " << cosine;
        }
        ++index;
    }
}

TEST(Bsdf, OpaqueMaterialsAreReciprocal) {
    for (const Material& material :
         {lambertian(orange), plastic(orange, 0.0f), plastic(orange, 0.4f), metal(orange, 0.8f),
          brushed(orange, 0.3f, 0.8f)}) {
        const Swatch swatch(material);
        for (uint32_t i = 0; i < 200; ++i) {
            const SobolSampler sampler(0, 0, i);
            const Vec3 a = square_to_cosine_hemisphere(sampler.get_2d(0));
            const Vec3 b = square_to_cosine_hemisphere(sampler.get_2d(1));
            const Vec3 forward = swatch.seen_from(a).evaluate(b).value / b.z;
            const Vec3 backward = swatch.seen_from(b).evaluate(a).value / a.z;
            ASSERT_LT(glm::distance(forward, backward), 1e-3f * glm::length(forward));
        }
    }
}

TEST(Bsdf, WhiteMaterialsNeitherLoseNorMakeLight) {
    for (const float roughness : {0.0f, 0.05f, 0.1f, 0.2f, 0.35f, 0.5f, 0.75f, 1.0f}) {
        int index = 0;
        for (const Material& material :
             {metal(white, roughness), plastic(white, roughness), glass(roughness),
              glass(roughness, 1.1f), thin_glass(roughness),
              coated(plastic(white, 0.5f), roughness), velvet(white, roughness),
              brushed(white, roughness, 0.3f), brushed(white, roughness, 0.55f),
              brushed(white, roughness, 1.0f)}) {
            const Swatch swatch(material);
            for (const float cosine : {1.0f, 0.6f, 0.3f, 0.1f, -0.2f, -0.7f, -0.95f}) {
                const float albedo = swatch.albedo(at_cosine(cosine));
                EXPECT_TRUE(albedo > 0.98f && albedo < 1.01f)
                    << albedo << " for material " << index << ", roughness " << roughness
                    << ", cosine " << cosine;
            }
            ++index;
        }
    }
}

TEST(Bsdf, TheBasicKernelsShadeBasicMaterialsAlike) {
    const Swatch swatch(with(plastic(orange, 0.3f), [](Material& m) { m.metallic = 0.4f; }));
    const BsdfValue basic =
        swatch.seen_from<MaterialSet::basic>(at_cosine(0.5f)).evaluate(at_cosine(0.6f, 0.55f));
    const BsdfValue layered = swatch.seen_from(at_cosine(0.5f)).evaluate(at_cosine(0.6f, 0.55f));
    EXPECT_LT(glm::distance(basic.value, layered.value), 1e-5f);
    EXPECT_FLOAT_EQ(basic.pdf, layered.pdf);
}

TEST(Bsdf, AShadingNormalNeverFacesAwayFromTheEye) {
    const Vec3 up(0, 0, 1);
    for (uint32_t i = 0; i < 2000; ++i) {
        const SobolSampler sampler(0, 0, i);
        const Vec3 to_eye = square_to_cosine_hemisphere(sampler.get_2d(0));
        const Vec3 normal =
            visible_normal(square_to_cosine_hemisphere(sampler.get_2d(1)), up, to_eye);
        ASSERT_GT(glm::dot(normal, to_eye), 0.0f);
        ASSERT_GT(reflect_about(to_eye, normal).z, 0.0f);
    }
}

TEST(Iridescence, AQuarterWaveFilmCancelsGreenAndAHalfWaveFilmDoesNot) {
    constexpr float film_ior = 1.2247f;  // The square root of glass's, as on a coated lens.
    constexpr float quarter_wave_nm = 550.0f / (4.0f * film_ior);
    EXPECT_LT(thin_film_reflectance(1.0f, film_ior, quarter_wave_nm, Vec3(0.04f)).y, 0.003f);
    EXPECT_NEAR(thin_film_reflectance(1.0f, film_ior, 2 * quarter_wave_nm, Vec3(0.04f)).y, 0.04f,
                0.004f);
}

}  // namespace
}  // namespace triptych::test
