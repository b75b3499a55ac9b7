// What Backend promises, in trace mode.

#include "kernels/core/error.h"
#include "render/bench/ray_benchmark.h"
#include "scenes/builtin.h"
#include "tests/trace/on_every_path.h"

namespace triptych::test {
namespace {

class Tracer : public OnEveryPath {};
TRIPTYCH_ON_EVERY_PATH(Tracer);

std::shared_ptr<const Scene> builtin(std::string_view name) {
    return std::make_shared<const Scene>(*make_builtin_scene(name));
}

std::shared_ptr<const Scene> one_quad(const Material& material) {
    SceneBuilder scene("quad");
    scene.add("quad", make_quad({0, -1, 0}, {9, 0, 0}, {0, 9, 0}), material);
    return scene.share();
}

TEST_P(Tracer, ThePictureDependsOnTheSeedButNotOnThreadsOrSlices) {
    const auto scene = builtin("showcase");
    Settings settings{.path = GetParam(),
                      .width = 37,
                      .height = 21,
                      .samples = 21,
                      .camera = scene->cameras[0].camera};
    const FloatImage whole = render_film(scene, settings);

    const auto backend = make_backend(GetParam(), Mode::trace);
    backend->set_scene(scene);
    settings.threads = 1;
    backend->restart(settings);
    while (!backend->statistics().finished) backend->advance(Seconds(0.0));
    EXPECT_EQ(backend->statistics().samples, 21.0);
    EXPECT_GT(backend->statistics().primitives, 2u * 37 * 21 * 21);
    EXPECT_TRUE(backend->read_film().pixels == whole.pixels);

    settings.seed = 1;
    EXPECT_FALSE(render_film(scene, settings).pixels == whole.pixels);
}

TEST_P(Tracer, TwoHalvesOfTheSamplesMakeTheWhole) {
    const auto scene = builtin("cornell");
    Settings settings = view({0, 1, 3}, {0, 1, 0}, 40, 16);
    const FloatImage whole = render_film(scene, settings);
    settings.samples = 8;
    const FloatImage first = render_film(scene, settings);
    settings.first_sample = 8;
    const FloatImage second = render_film(scene, settings);
    for (size_t i = 0; i < whole.pixels.size(); ++i) {
        ASSERT_TRUE(is_within(0.5f * (first.pixels[i] + second.pixels[i]), whole.pixels[i], 1e-4f));
    }
}

TEST_P(Tracer, DepthIsDistanceFromTheEyeAndZeroOnAMiss) {
    Settings settings = view({0, 0, 2}, {0, 0, 0}, 90, 1);
    settings.aov = Aov::depth;
    const FloatImage depth = render_film(one_quad({}), settings);
    EXPECT_NEAR(depth.at(15, 0).x, 2.0f * glm::length(Vec3(15.0f / 16, 15.0f / 16, 1)), 1e-5f);
    EXPECT_EQ(depth.at(0, 0), Vec4(0.0f));
    EXPECT_EQ(depth.at(15, 15), Vec4(0.0f));
}

TEST_P(Tracer, TheCameraSeesThroughCulledBackFacesOnly) {
    Settings settings = view({1, 1, -2}, {1, 1, 0}, 10, 1);
    settings.transparent = true;
    EXPECT_EQ(render_film(one_quad({}), settings).at(8, 8).w, 1.0f);
    EXPECT_EQ(render_film(one_quad({.culls_back_faces = true}), settings).at(8, 8).w, 0.0f);
    settings.camera.eye.z = 2;
    EXPECT_EQ(render_film(one_quad({.culls_back_faces = true}), settings).at(8, 8).w, 1.0f);
}

TEST_P(Tracer, ATransparentBackgroundStillLightsTheScene) {
    Settings settings = in_white_light(view({0, 0, 2}, {0, 0, 0}, 30, 4));
    const auto scene = one_quad(lambertian(Vec3(0.5f)));
    EXPECT_EQ(render_film(scene, settings).at(0, 0), Vec4(1.0f));
    settings.transparent = true;
    const FloatImage film = render_film(scene, settings);
    EXPECT_EQ(film.at(0, 0), Vec4(0.0f));
    EXPECT_TRUE(is_within(film.at(15, 0), Vec3(0.5f), 1e-4f));
}

TEST_P(Tracer, TexturesAreDecodedBeforeFilteringAndStartAtTheTopLeft) {
    SceneBuilder scene("texture");
    ByteImage image(2, 2, Rgba8(0, 0, 0, 255));
    image.at(0, 0) = {255, 128, 0, 255};
    Material material{.unlit = true};
    material.map(TextureSlot::base_color) =
        scene.add_texture(image, {Wrap::clamp, Wrap::clamp, false, true});
    scene.add("quad", make_quad({-1, -1, 0}, {2, 0, 0}, {0, 2, 0}), material);
    Settings settings = view({0, 0, 1}, {0, 0, 0}, 90, 1);
    settings.width = settings.height = 15;
    settings.aov = Aov::albedo;
    const FloatImage film = render_film(scene.share(), settings);
    const Vec3 texel(1.0f, 0.21586f, 0.0f);
    EXPECT_TRUE(is_within(film.at(0, 0), texel, 0.005f));
    EXPECT_TRUE(is_within(film.at(7, 7), 0.25f * texel, 0.005f));
}

TEST_P(Tracer, PointsAndLinesAreVisible) {
    for (const Topology topology : {Topology::points, Topology::lines}) {
        Mesh mesh{.topology = topology, .positions = {{0, 0, 0}, {1, 0, 0}}};
        if (topology == Topology::lines) mesh.indices = {0, 1};
        SceneBuilder scene("thin");
        scene.add("thin", mesh, {});
        Settings settings = view({1, 0, 1}, {1, 0, 0}, 0.2, 1);
        settings.aov = Aov::depth;
        EXPECT_NEAR(render_film(scene.share(), settings).at(7, 7).x, 1.0f, 0.01f);
    }
}

TEST_P(Tracer, TheCostViewIsHigherOnDetail) {
    Settings settings = view({0, 1.05, 4}, {0, 1.05, 0}, 60, 1);
    settings.aov = Aov::cost;
    const FloatImage cost = render_film(builtin("stress:5k"), settings);
    EXPECT_GT(mean_color(cost).x, cost.at(0, 0).x);
}

TEST_P(Tracer, BadSettingsAreErrors) {
    const auto scene = one_quad({});
    Settings settings = view({0, 0, 0}, {0, 0, 0}, 40, 1);
    EXPECT_THROW(render_film(scene, settings), Error);
    settings.camera.eye.z = 1;
    settings.width = max_picture_side + 1;
    EXPECT_THROW(render_film(scene, settings), Error);
    settings.width = 1;
    settings.environment = {.kind = EnvironmentKind::file, .file = "no such map.hdr"};
    EXPECT_THROW(render_film(scene, settings), Error);
}

TEST_P(Tracer, TheRayBenchmarkChecksEverySet) {
    Settings settings = view({0, 1, 0.9}, {0, 1, 0}, 60, 1);
    settings.width = 101;
    settings.height = 50;
    Progress progress;
    const RayReport report = run_ray_benchmark(*builtin("cornell"), settings, progress);
    ASSERT_EQ(report.sets.size(), 4u);
    EXPECT_EQ(report.sets[0].rays, 5050u);
    EXPECT_EQ(report.sets[0].hit_share, 1.0);
    EXPECT_EQ(report.sets[3].hit_share, report.sets[1].hit_share);
    for (const RaySetResult& set : report.sets) {
        EXPECT_EQ(set.checked, set.rays);
        EXPECT_TRUE(set.agrees()) << set.name << ": " << set.mismatched;
    }
}

}  // namespace
}  // namespace triptych::test
