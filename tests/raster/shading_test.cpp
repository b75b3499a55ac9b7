#include <algorithm>

#include "kernels/core/error.h"
#include "render/raster/rasteriser.h"
#include "tests/raster/raster_test.h"

namespace triptych::test {
namespace {

class Shading : public OnEachPath {};

Vec4 middle(const FloatImage& image) {
    return image.at(image.width / 2, image.height / 2);
}

Mesh with_uvs(Mesh mesh, const std::function<Vec2(Vec3)>& uv_at) {
    mesh.uvs[0].clear();
    for (const Vec3& position : mesh.positions) mesh.uvs[0].push_back(uv_at(position));
    return mesh;
}

/// Two texels side by side.
ByteImage stripes(Rgba8 left, Rgba8 right) {
    ByteImage image(2, 1, left);
    image.at(1, 0) = right;
    return image;
}

TEST_P(Shading, WhiteSurfacesVanishInUniformLight) {
    Material coated = plastic(Vec3(1.0f), 0.6f);
    coated.clearcoat = 1.0f;
    for (const Material& material : {lambertian(Vec3(1.0f)), plastic(Vec3(1.0f), 0.3f),
                                     metal(Vec3(1.0f), 0.8f), coated, glass(0.0f)}) {
        const FloatImage image = render(scene_of(make_sphere(24), material), plain_settings());
        EXPECT_LT(relative_difference(image, FloatImage(64, 64, Vec4(1.0f))), 0.005);
    }
}

TEST_P(Shading, LampsFollowTheInverseSquareLawAndCastShadows) {
    for (const LightKind kind : {LightKind::point, LightKind::spot, LightKind::directional}) {
        SceneBuilder builder("shadow");
        builder.add("wall", square_at(0.0f, 2.0f), lambertian(Vec3(0.5f)));
        builder.add("blocker", make_quad({0.8f, -0.2f, 1}, {0.4f, 0, 0}, {0, 0.4f, 0}),
                    lambertian(Vec3(0.5f)));
        builder.add_light({.kind = kind,
                           .position = {2, 0, 2},
                           .direction = glm::normalize(Vec3(-1, 0, -1)),
                           .intensity = Vec3(8.0f),
                           .cos_inner_cone = 0.9f});
        const SharedScene scene = builder.share();
        Settings settings = plain_settings();
        settings.width = settings.height = 65;
        settings.environment.kind = EnvironmentKind::none;
        const FloatImage open = render(scene, settings);
        const float irradiance = (kind == LightKind::directional ? 8.0f : 1.0f) * std::sqrt(0.5f);
        EXPECT_TRUE(is_near(middle(open), Vec3(0.5f * inv_pi * irradiance), 0.002f));

        settings.raster.shadows = true;
        const FloatImage shadowed = render(scene, settings);
        EXPECT_TRUE(is_near(middle(shadowed), Vec3(0.0f), 1e-6f));
        for (uint32_t x = 0; x < 65; ++x)
            EXPECT_TRUE(is_near(shadowed.at(x, 10), open.at(x, 10), 1e-5f)) << x;
    }
}

TEST_P(Shading, ClosedRoomLetsInNoSky) {
    Settings settings = plain_settings();
    settings.camera = {{0.3, 0.2, 0.5}, {-1, -1, -1}, {0, 1, 0}, 100.0};
    settings.environment.kind = EnvironmentKind::sky;
    settings.raster = {};
    const FloatImage image = render(
        scene_of(make_box({-1.3f, -1, -1.1f}, Vec3(1.0f)), lambertian(Vec3(0.7f))), settings);
    EXPECT_LT(std::ranges::max(image.pixels, {}, [](Vec4 pixel) { return pixel.y; }).y, 0.002f);
}

TEST_P(Shading, AmbientOcclusionDarkensCornersAndNotOpenGround) {
    SceneBuilder builder("corner");
    builder.add("ground", square_at(0.0f, 8.0f), lambertian(Vec3(0.3f)));
    builder.add("block", make_box({-0.3f, -8, 0}, {0, -0.3f, 0.3f}), lambertian(Vec3(0.3f)));
    Settings settings = plain_settings();
    settings.width = settings.height = 128;
    settings.camera = {{1.5, -3, 3}, {0.03, -3, 0}, {0, 0, 1}, 60.0};
    settings.raster.ambient_occlusion = true;
    const FloatImage image = render(builder.share(), settings);
    EXPECT_LT(middle(image).x, 0.26f);
    EXPECT_NEAR(image.at(64, 126).x, 0.3f, 0.015f);
}

TEST_P(Shading, ConvexSurfacesDoNotShadeThemselves) {
    Settings settings = plain_settings();
    settings.width = settings.height = 200;
    settings.camera = {{1.0, 1.3, 2.2}, {0, 0, 0}, {0, 1, 0}, 50.0};
    settings.raster = {};
    for (const Mesh& mesh : {make_sphere(64), make_box(Vec3(-0.6f), Vec3(0.6f))}) {
        const FloatImage image = render(scene_of(mesh, lambertian(Vec3(0.5f))), settings);
        EXPECT_GT(std::ranges::min(image.pixels, {}, [](Vec4 pixel) { return pixel.y; }).y, 0.45f);
    }
}

TEST_P(Shading, CrossingLayersBlendInOrderAtEachPixel) {
    SceneBuilder builder("crossing");
    builder.add("red", make_quad({-1, -1, 0.5f}, {2, 0, -1}, {0, 2, 0}),
                unlit({1, 0, 0, 0.5f}, AlphaMode::blend));
    builder.add("green", make_quad({-1, -1, -0.5f}, {2, 0, 1}, {0, 2, 0}),
                unlit({0, 1, 0, 0.5f}, AlphaMode::blend));
    builder.add("blue", square_at(-1.0f, 3.0f), unlit({0, 0, 1, 1}));
    builder.add("hidden", square_at(-2.0f, 3.0f), unlit({1, 1, 1, 0.9f}, AlphaMode::blend));
    const FloatImage image = render(builder.share(), plain_settings());
    EXPECT_TRUE(is_near(image.at(26, 30), {0.5f, 0.25f, 0.25f}, 1e-4f));
    EXPECT_TRUE(is_near(image.at(38, 30), {0.25f, 0.5f, 0.25f}, 1e-4f));
}

TEST_P(Shading, FortyLayersAllCount) {
    SceneBuilder builder("layers");
    for (int i = 0; i < 40; ++i)
        builder.add("veil", square_at(0.01f * (i * 7 % 40)),
                    unlit({0, 0, 0, 0.05f}, AlphaMode::blend));
    const SharedScene scene = builder.share();
    Settings settings = plain_settings();
    const float passed = std::pow(0.95f, 40.0f);
    EXPECT_TRUE(is_near(middle(render(scene, settings)), Vec3(passed), 1e-4f));
    settings.transparent = true;
    EXPECT_NEAR(middle(render(scene, settings)).w, 1.0f - passed, 1e-4f);
}

TEST_P(Shading, MasksCutHolesAndBackFacesAreCulledOnRequest) {
    SceneBuilder builder("mask");
    Material masked = unlit({1, 0, 0, 1}, AlphaMode::mask);
    masked.map(TextureSlot::base_color) =
        builder.add_texture(stripes({255, 255, 255, 0}, Rgba8(255)), {.nearest = true});
    builder.add("masked", with_uvs(square_at(0.0f), [](Vec3 p) { return 0.5f * Vec2(p) + 0.5f; }),
                masked);
    Material one_sided = unlit({0, 1, 0, 1});
    one_sided.culls_back_faces = true;
    builder.add("turned away", inverted(square_at(0.5f)), one_sided);
    one_sided.base_color = {0, 0, 1, 1};
    builder.add("mirrored", square_at(-0.5f), one_sided, placed(Vec3(0.0f), {-1, 1, 1}));
    const FloatImage image = render(builder.share(), plain_settings());
    EXPECT_TRUE(is_near(image.at(26, 30), {0, 0, 1}, 1e-4f));
    EXPECT_TRUE(is_near(image.at(38, 30), {1, 0, 0}, 1e-4f));
}

TEST_P(Shading, TexturesAreFilteredAlongAndNotAcrossAGrazingView) {
    const auto ground = [](const std::function<Vec2(Vec3)>& uv_at) {
        SceneBuilder builder("ground");
        ByteImage image(64, 64);
        for (size_t i = 0; i < image.pixels.size(); ++i)
            image.pixels[i] = Rgba8(i % 8 < 4 ? 255 : 0);
        Material material = unlit(Vec4(1.0f));
        material.map(TextureSlot::base_color) = builder.add_texture(image, {.srgb = true});
        builder.add("ground", with_uvs(make_quad({-50, -1, 50}, {100, 0, 0}, {0, 0, -100}), uv_at),
                    material);
        return builder.share();
    };
    // At row 36 a pixel spans 0.22 units across the view and 1.6 along it; stripes repeat at 1.
    const auto contrast = [&](const SharedScene& scene, uint32_t rows) {
        const FloatImage image = render(scene, plain_settings());
        const auto [low, high] = std::ranges::minmax(
            std::span(&image.at(0, 37 - rows), size_t{64} * rows), {}, [](Vec4 p) { return p.x; });
        EXPECT_NEAR(low.x + high.x, 1.0f, 0.2f);
        return high.x - low.x;
    };
    EXPECT_GT(contrast(ground([](Vec3 p) { return Vec2(p.x, p.z) / 8.0f; }), 1), 0.6f);
    EXPECT_LT(contrast(ground([](Vec3 p) { return Vec2(p.z, p.x) * 2.0f; }), 3), 0.05f);
}

TEST_P(Shading, EdgesAreSmoothInTheFirstFrameAndConvergeToCoverage) {
    // The top edge of a black quad rises by one pixel in eight.
    const SharedScene scene =
        scene_of(make_quad({-4, -8.5f, 0}, {8, 1, 0}, {0, 8, 0}), unlit({0, 0, 0, 1}));
    Settings settings = plain_settings();
    settings.transparent = true;
    const auto worst_error = [&] {
        const FloatImage image = render(scene, settings);
        float worst = 0.0f;
        for (uint32_t x = 8; x < 56; ++x) {
            float covered = 0.0f;
            for (uint32_t y = 0; y < 64; ++y) covered += image.at(x, y).w;
            worst =
                std::max(worst, std::abs(covered - 32.0f - (static_cast<float>(x) - 31.5f) / 8.0f));
        }
        return worst;
    };
    EXPECT_LT(worst_error(), 0.2f);  // Without smoothing it is 0.44.
    settings.samples = max_raster_frames;
    EXPECT_LT(worst_error(), 0.06f);
}

TEST_P(Shading, PointsAndLinesAreDrawn) {
    SceneBuilder builder("strokes");
    builder.add("line",
                {.topology = Topology::lines,
                 .indices = {0, 1},
                 .positions = {{-1, 0.53f, 0}, {1, 0.53f, 0}}},
                unlit({1, 0, 0, 1}));
    builder.add("behind",
                {.topology = Topology::lines,
                 .indices = {0, 1},
                 .positions = {{0.01f, -1, 0}, {0.01f, -1, 9}}},
                unlit({0, 0, 1, 1}));
    builder.add("point",
                {.topology = Topology::points,
                 .positions = {{-1.03f, -1.03f, 0}},
                 .colors = {{0, 65535, 0, 65535}}},
                unlit(Vec4(1.0f)));
    Settings settings = plain_settings();
    settings.aov = Aov::albedo;
    const FloatImage image = render(builder.share(), settings);
    for (uint32_t x = 16; x < 48; ++x) EXPECT_TRUE(is_near(image.at(x, 23), {1, 0, 0}, 1e-4f)) << x;
    for (uint32_t y = 48; y < 64; ++y) EXPECT_TRUE(is_near(image.at(32, y), {0, 0, 1}, 1e-4f)) << y;
    EXPECT_TRUE(is_near(image.at(15, 48), {0, 1, 0}, 1e-4f));
    EXPECT_LT(std::ranges::count(image.pixels, 1.0f, [](Vec4 pixel) { return pixel.w; }), 80);
}

TEST_P(Shading, WireframeMarksOnlyEdges) {
    Settings settings = plain_settings();
    settings.raster.wireframe = true;
    const FloatImage image = render(scene_of(square_at(0.0f), unlit(Vec4(1.0f))), settings);
    EXPECT_LT(image.at(16, 30).x, 0.6f);
    EXPECT_TRUE(is_near(image.at(22, 31), Vec3(1.0f), 1e-4f));
}

TEST_P(Shading, PictureDoesNotDependOnWhatCameBefore) {
    const SharedScene scene = cluttered_scene(5, true);
    Settings settings{.mode = Mode::raster,
                      .width = 70,
                      .height = 50,
                      .samples = 1000,
                      .camera = {{2, 3, 9}},
                      .environment = {.kind = EnvironmentKind::sky}};
    const std::unique_ptr<Backend> backend = make_backend(GetParam(), Mode::raster);
    backend->set_scene(scene_of(make_sphere(4)));
    backend->restart(plain_settings());
    backend->advance(Seconds(0.0));
    backend->set_scene(scene);
    backend->restart({.width = 99,
                      .height = 77,
                      .camera = {{0, 1, 1}},
                      .environment = {.kind = EnvironmentKind::sky},
                      .environment_rotation_degrees = 40.0f});
    backend->advance(Seconds(0.0));
    backend->restart(settings);
    while (!backend->statistics().finished) backend->advance(Seconds(0.0));
    EXPECT_EQ(backend->statistics().samples, max_raster_frames);
    EXPECT_TRUE(backend->read_film().pixels == render(scene, settings).pixels);
}

TEST_P(Shading, EmptySceneShowsTheBackdropAndCostIsRefused) {
    const auto scene = std::make_shared<const Scene>();
    Settings settings = plain_settings();
    settings.raster = {};
    EXPECT_TRUE(is_near(middle(render(scene, settings)), Vec3(1.0f), 1e-5f));
    settings.aov = Aov::cost;
    EXPECT_THROW(render(scene, settings), Error);
}

INSTANTIATE_TEST_SUITE_P(Raster, Shading, all_paths, path_name);

}  // namespace
}  // namespace triptych::test
