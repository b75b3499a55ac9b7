// Scenes whose radiance is known exactly.

#include "kernels/material/fresnel.h"
#include "tests/trace/on_every_path.h"

namespace triptych::test {
namespace {

class ClosedForm : public OnEveryPath {};
TRIPTYCH_ON_EVERY_PATH(ClosedForm);

const Vec3 albedo(0.8f, 0.5f, 0.2f);

Mesh floor_quad(float half) {
    return make_quad({-half, 0, -half}, {0, 0, 2 * half}, {2 * half, 0, 0});
}

/// Facing down, centred above the origin.
Mesh lamp_quad(float half, float height) {
    return make_quad({-half, height, -half}, {2 * half, 0, 0}, {0, 0, 2 * half});
}

/// From a point to a parallel square centred above it: four times that to a corner's quarter.
float square_form_factor(float half, float height) {
    const float x = half / std::hypot(half, height);
    return 4.0f * inv_pi * x * std::atan(x);
}

TEST_P(ClosedForm, ConvexObjectInUniformLightShowsItsAlbedo) {
    for (const Mesh& mesh : {make_box(Vec3(-1.0f), Vec3(1.0f)), make_sphere(12)}) {
        SceneBuilder scene("convex");
        scene.add("object", mesh, lambertian(albedo), tilted());
        const FloatImage film =
            render_film(scene.share(), in_white_light(view({0, 0, 5}, {0, 0, 0}, 15, 64)));
        EXPECT_TRUE(is_within(mean_color(film), albedo, 0.01f));
    }
}

TEST_P(ClosedForm, SliversDoNotShadowThemselvesAtAnyScale) {
    for (const float scale : {1e-4f, 1.0f, 1e4f}) {
        SceneBuilder scene("slivers");
        Mesh strips = make_surface(2000, 1, [](Vec2 uv) { return Vec3(4.0f * uv - 2.0f, 0.0f); });
        strips.normals.clear();
        const Vec3 centre = Vec3(3, -2, 1) * scale;
        scene.add("strips", strips, lambertian(albedo), tilted(scale, centre));
        const FloatImage film = render_film(
            scene.share(), in_white_light(view(centre + Vec3(0, 0, 5 * scale), centre, 15, 64)));
        EXPECT_TRUE(is_within(mean_color(film), albedo, 0.001f)) << scale;
    }
}

TEST_P(ClosedForm, InsideAGlowingBoxRadianceIsEmissionOverAbsorption) {
    const Vec3 emission(0.3f, 1.0f, 2.0f);
    SceneBuilder scene("box");
    scene.add("walls", inverted(make_box({-1, -2, -1.5f}, {1, 2, 1.5f})),
              lambertian(albedo, emission), tilted());
    const FloatImage film = render_film(scene.share(), view({0.2, 0.1, 0}, {1, 0.5, 1}, 90, 512));
    EXPECT_TRUE(is_within(mean_color(film), emission / (1.0f - albedo), 0.01f));
}

TEST_P(ClosedForm, EachBounceAddsOneTermOfTheSeries) {
    SceneBuilder builder("box");
    builder.add("walls", inverted(make_box(Vec3(-1.0f), Vec3(1.0f))),
                lambertian(albedo, Vec3(1.0f)));
    const auto scene = builder.share();
    Settings settings = view({0, 0, 0}, {1, 0.5, 1}, 90, 128);
    Vec3 expected(1.0f);
    for (settings.bounces = 0; settings.bounces <= 8; ++settings.bounces) {
        EXPECT_TRUE(is_within(mean_color(render_film(scene, settings)), expected, 0.01f))
            << settings.bounces;
        expected = 1.0f + albedo * expected;
    }
}

TEST_P(ClosedForm, FloorUnderASquareLightMatchesTheFormFactor) {
    const Vec3 emission(5.0f);
    // As two triangles, and as 3200 for the light tree.
    const Mesh tiled =
        make_surface(40, 40, [](Vec2 uv) { return Vec3(uv.x - 0.5f, 1.0f, uv.y - 0.5f); });
    for (const Mesh& lamp : {lamp_quad(0.5f, 1.0f), tiled}) {
        SceneBuilder scene("lamp");
        scene.add("floor", floor_quad(10), lambertian(albedo));
        scene.add("lamp", lamp, lambertian(Vec3(0.0f), emission));
        const FloatImage film = render_film(scene.share(), view({0, 0.5, 2}, {0, 0, 0}, 0.2, 256));
        EXPECT_TRUE(
            is_within(mean_color(film), albedo * emission * square_form_factor(0.5f, 1.0f), 0.01f));
    }
}

TEST_P(ClosedForm, LongStripsAndHugeGroundAreLitWhereTheyAreHit) {
    Mesh strips = make_surface(
        1, 201, [](Vec2 uv) { return Vec3(200.0f * uv.x - 100.0f, 0.0f, 1.0f - 2.0f * uv.y); });
    strips.normals.clear();
    for (const Mesh& floor : {strips, floor_quad(1e4f)}) {
        SceneBuilder scene("lamp");
        scene.add("floor", floor, lambertian(albedo));
        scene.add("lamp", lamp_quad(0.5f, 1.0f), lambertian(Vec3(0.0f), Vec3(1.0f)));
        const FloatImage film = render_film(scene.share(), view({0, 0.5, 2}, {0, 0, 0}, 0.2, 256));
        EXPECT_TRUE(is_within(mean_color(film), albedo * square_form_factor(0.5f, 1.0f), 0.01f));
    }
}

TEST_P(ClosedForm, AOneSidedLampIsDarkBehindAndAMirroredOneStillFacesItsWay) {
    const auto floor_under = [](Mesh lamp, Vec3 scale) {
        SceneBuilder scene("lamp");
        scene.add("floor", floor_quad(10), lambertian(albedo));
        scene.add("lamp", std::move(lamp), lambertian(Vec3(0.0f), Vec3(1.0f)),
                  placed(Vec3(0.0f), scale));
        return mean_color(render_film(scene.share(), view({0, 0.5, 2}, {0, 0, 0}, 0.2, 256)));
    };
    EXPECT_EQ(floor_under(inverted(lamp_quad(0.5f, 1.0f)), Vec3(1.0f)), Vec3(0.0f));
    EXPECT_TRUE(is_within(floor_under(lamp_quad(0.5f, 1.0f), {-1, 1, 1}),
                          albedo * square_form_factor(0.5f, 1.0f), 0.01f));
}

TEST_P(ClosedForm, PunctualLightsAndTheEnvironmentAdd) {
    SceneBuilder scene("lights");
    scene.add("floor", floor_quad(10), lambertian(albedo));
    scene.add_light({.position = {0, 2, 0}, .intensity = Vec3(8.0f)});
    scene.add_light({.kind = LightKind::spot,
                     .position = {0, 4, 0},
                     .direction = {0, -1, 0},
                     .intensity = Vec3(24.0f),
                     .cos_inner_cone = 0.9f});
    scene.add_light({.kind = LightKind::spot,
                     .position = {0, 1, 0},
                     .direction = {1, 0, 0},
                     .intensity = Vec3(50.0f)});
    scene.add_light(
        {.kind = LightKind::directional, .direction = {0.8f, -0.6f, 0}, .intensity = Vec3(5.0f)});
    const FloatImage film =
        render_film(scene.share(), in_white_light(view({0, 0.5, 2}, {0, 0, 0}, 0.2, 256)));
    const float irradiance = 8.0f / 4.0f + 24.0f / 16.0f + 5.0f * 0.6f + pi;
    EXPECT_TRUE(is_within(mean_color(film), albedo * irradiance * inv_pi, 0.01f));
}

TEST_P(ClosedForm, AGlassSlabTransmitsByFresnelAndBeer) {
    Material tinted = glass(0.0f);
    tinted.absorption = {0.0f, 0.5f, 2.0f};
    SceneBuilder scene("slab");
    scene.add("slab", make_box({-5, -5, 0}, {5, 5, 0.5f}), tinted);
    scene.add("lamp", make_quad({-1, -1, -1}, {2, 0, 0}, {0, 2, 0}),
              lambertian(Vec3(0.0f), Vec3(1.0f)));
    const FloatImage film = render_film(scene.share(), view({0, 0, 5}, {0, 0, 0}, 0.5, 256));
    const float reflected = normal_reflectance(1.5f);
    const Vec3 crossing = glm::exp(-0.5f * tinted.absorption);
    EXPECT_TRUE(is_within(
        mean_color(film),
        square(1.0f - reflected) * crossing / (1.0f - square(reflected * crossing)), 0.01f));
}

TEST_P(ClosedForm, WhiteObjectsVanishInAWhiteFurnace) {
    for (const float roughness : {0.0f, 0.2f, 0.5f, 1.0f}) {
        Material thin = glass(roughness);
        thin.solid = false;
        for (const Material& material : {metal(Vec3(1.0f), roughness),
                                         plastic(Vec3(1.0f), roughness), glass(roughness), thin}) {
            SceneBuilder scene("furnace");
            scene.add("ball", make_sphere(24), material);
            const Vec3 mean = mean_color(
                render_film(scene.share(), in_white_light(view({0, 0, 5}, {0, 0, 0}, 22, 128))));
            EXPECT_GT(mean.x, 0.98f)
                << roughness << " " << material.metallic << material.transmission << material.solid;
            EXPECT_LT(mean.x, 1.01f)
                << roughness << " " << material.metallic << material.transmission << material.solid;
        }
    }
}

TEST_P(ClosedForm, CutOutsAndVeilsCastTheirShareOfShadow) {
    for (const AlphaMode mode : {AlphaMode::mask, AlphaMode::blend}) {
        SceneBuilder scene("veil");
        ByteImage stripes(4, 1, Rgba8(255));
        stripes.at(0, 0).w = 0;
        Material veil = lambertian(Vec3(0.0f));
        veil.alpha_mode = mode;
        veil.base_color.w = 0.6f;
        veil.map(TextureSlot::base_color) = scene.add_texture(stripes, {.nearest = true});
        veil.map(TextureSlot::base_color).uv_transform[0][0] = 4000.0f;
        scene.add("floor", floor_quad(10), lambertian(albedo));
        scene.add("veil", lamp_quad(2.0f, 1.0f), veil);
        scene.add_light(
            {.kind = LightKind::directional, .direction = {0, -1, 0}, .intensity = Vec3(pi)});
        const FloatImage film = render_film(scene.share(), view({0, 0.5, 2}, {0, 0, 0}, 5, 1024));
        const float passed = mode == AlphaMode::mask ? 0.25f : 1.0f - 0.75f * 0.6f;
        EXPECT_TRUE(is_within(mean_color(film), albedo * passed, 0.01f));
    }
}

}  // namespace
}  // namespace triptych::test
