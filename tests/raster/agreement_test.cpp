#include <hwy/targets.h>

#include "render/import/import.h"
#include "scenes/builtin.h"
#include "tests/peers/mesa/context.h"
#include "tests/peers/mesa/gl_scene.h"
#include "tests/raster/raster_test.h"
#include "tests/support/test_files.h"

namespace triptych::test {
namespace {

/// The share of pixels at the tracer's depth, to a part in a thousand.
double share_at_traced_depth(const SharedScene& scene, const Camera& camera, Path path) {
    Settings settings{.path = Path::cpu,
                      .width = 320,
                      .height = 180,
                      .camera = camera,
                      .environment = {.kind = EnvironmentKind::none},
                      .aov = Aov::depth};
    const FloatImage traced = render_film(scene, settings);
    settings.path = path;
    settings.mode = Mode::raster;
    const FloatImage drawn = render_film(scene, settings);
    size_t same = 0, hit = 0;
    for (size_t i = 0; i < drawn.pixels.size(); ++i) {
        same += std::abs(drawn.pixels[i].x - traced.pixels[i].x) <= 1e-3f * traced.pixels[i].x;
        hit += traced.pixels[i].x > 0.0f;
    }
    EXPECT_GT(hit, drawn.pixels.size() / 50);
    return static_cast<double>(same) / static_cast<double>(drawn.pixels.size());
}

Settings shaded_settings(const Scene& scene, uint32_t samples) {
    return {.mode = Mode::raster,
            .width = 160,
            .height = 90,
            .samples = samples,
            .camera = default_camera(scene, scene.up, 16.0 / 9.0)};
}

class TracerAgreement : public OnEachPath {};

TEST_P(TracerAgreement, DepthOfBuiltInScenes) {
    for (const SharedScene& scene :
         {load_scene("showcase").scene, load_scene("cornell").scene, cluttered_scene(1, false)}) {
        Camera camera = default_camera(*scene, scene->up, 16.0 / 9.0);
        EXPECT_GE(share_at_traced_depth(scene, camera, GetParam()), 0.995) << scene->name;
        camera.orthographic = true;
        EXPECT_GE(share_at_traced_depth(scene, camera, GetParam()), 0.995) << scene->name;
    }
}

TEST_P(TracerAgreement, DepthOfOutsideScenes) {
    const Camera in_sponza{{-10, 2, -0.3}, {10, 3, -0.3}, {0, 1, 0}, 60};
    const Camera in_room{{5.105, 0.731, -2.318}, {4.143, 0.805, -2.054}, {0, 1, 0}, 58.7};
    const std::vector<std::pair<const char*, std::optional<Camera>>> views{
        {"sponza/Sponza.gltf", in_sponza},        {"sponza_draco_webp.glb", {}},
        {"living_room/living_room.glb", in_room}, {"cornell_box/CornellBox-Original.obj", {}},
        {"damaged_helmet/DamagedHelmet.glb", {}}, {"stanford-bunny.obj", {}},
        {"stanford_dragon_res2.ply", {}}};
    size_t missing = 0;
    for (const auto& [name, camera] : views) {
        const auto file = outside_data(std::filesystem::path("scenes") / name);
        missing += !file;
        if (!file) continue;
        const SharedScene scene = load_scene(*file).scene;
        const double share = share_at_traced_depth(
            scene, camera.value_or(default_camera(*scene, scene->up, 16.0 / 9.0)), GetParam());
        RecordProperty(file->stem().string(), std::to_string(share));
        EXPECT_GE(share, 0.995) << name;
    }
    if (missing > 0) GTEST_SKIP() << missing << " of the scenes are not here";
}

TEST_P(TracerAgreement, DebugViews) {
    const SharedScene scene = load_scene("showcase").scene;
    for (const Aov aov : {Aov::normal, Aov::uv, Aov::roughness, Aov::metalness, Aov::instance,
                          Aov::material, Aov::triangle}) {
        Settings settings = shaded_settings(*scene, 1);
        settings.aov = aov;
        const FloatImage drawn = render(scene, settings);
        settings.mode = Mode::trace;
        settings.path = Path::cpu;
        EXPECT_LT(relative_difference(drawn, render_film(scene, settings)), 0.02)
            << static_cast<int>(aov);
    }
}

TEST_P(TracerAgreement, CornellBoxIsLitAlike) {
    const SharedScene scene = load_scene("cornell").scene;
    Settings settings = shaded_settings(*scene, 16);
    settings.width = settings.height = 32;
    const FloatImage drawn = render(scene, settings);
    settings = {
        .path = Path::cpu, .width = 32, .height = 32, .samples = 512, .camera = settings.camera};
    EXPECT_LT(relative_difference(drawn, render_film(scene, settings)), 0.2);
}

INSTANTIATE_TEST_SUITE_P(Raster, TracerAgreement, all_paths, path_name);

class ReferenceAgreement : public OnEachPath {};

TEST_P(ReferenceAgreement, Visibility) {
    const SharedScene scene = cluttered_scene(2, true);
    auto drawer = renderer(scene);
    raster::VisibilityRenderer reference(scene, raster::make_processor(Path::reference));
    Random random(2);
    for (int i = 0; i < 12; ++i) {
        const Camera camera{random.point(7.0f), random.point(1.0f), {0, 1, 0}, 70.0, i % 4 == 3};
        drawer.draw(camera_view(camera, *scene, 300, 200));
        reference.draw(camera_view(camera, *scene, 300, 200));
        EXPECT_GE(raster::agreement(drawer.keys(), reference.keys()), 0.9995) << "camera " << i;
    }
}

TEST_P(ReferenceAgreement, ShadedPictures) {
    for (const char* name : {"showcase", "cornell", "stress:20kx9"}) {
        const SharedScene scene = load_scene(name).scene;
        Settings settings = shaded_settings(*scene, 3);
        if (name[1] == 't') settings.environment.kind = EnvironmentKind::sky;
        const FloatImage image = render(scene, settings);
        settings.path = Path::reference;
        EXPECT_LT(relative_difference(image, render_film(scene, settings)), 0.01) << name;
    }
}

TEST_P(ReferenceAgreement, ShadedOutsideScenes) {
    for (const char* name :
         {"scenes/damaged_helmet/DamagedHelmet.glb", "scenes/sponza/Sponza.gltf"}) {
        const auto file = outside_data(name);
        if (!file) GTEST_SKIP() << name << " is not here";
        const SharedScene scene = load_scene(*file).scene;
        Settings settings = shaded_settings(*scene, 1);
        const FloatImage image = render(scene, settings);
        settings.path = Path::reference;
        EXPECT_LT(relative_difference(image, render_film(scene, settings)), 0.02) << name;
    }
}

INSTANTIATE_TEST_SUITE_P(Raster, ReferenceAgreement, fast_paths, path_name);

TEST(CpuRaster, EveryVectorWidthAndThreadCountAgrees) {
    const SharedScene scene = load_scene("showcase").scene;
    Settings settings = shaded_settings(*scene, 2);
    settings.path = Path::cpu;
    const FloatImage widest = render_film(scene, settings);
    settings.threads = 1;
    EXPECT_TRUE(render_film(scene, settings).pixels == widest.pixels);
    // Better targets have lower bits.
    for (const int64_t best : {HWY_AVX2, HWY_SSE2}) {
        hwy::DisableTargets(best - 1);
        EXPECT_LT(relative_difference(render_film(scene, settings), widest), 0.002)
            << hwy::TargetName(best);
    }
    hwy::DisableTargets(0);
}

class MesaAgreement : public OnEachPath {
protected:
    /// How many pixels show another triangle than llvmpipe does. The scene has one instance.
    static size_t differing(const SharedScene& scene, const CameraView& camera) {
        const GlScene theirs(scene, GlShading::triangle_ids, camera.width, camera.height);
        theirs.draw(camera);
        const ByteImage expected = theirs.read();
        auto ours = renderer(scene);
        ours.draw(camera);
        const Image<uint64_t> keys = ours.keys();
        const raster::Meshlets meshlets(*scene);
        size_t count = 0, covered = 0;
        for (size_t i = 0; i < keys.pixels.size(); ++i) {
            const uint64_t key = keys.pixels[i];
            const uint32_t triangle =
                key == 0 ? 0 : 1 + meshlets.primitives[static_cast<uint32_t>(key)];
            count += triangle != (bits_as<uint32_t>(expected.pixels[i]) & 0xffffff);
            covered += key != 0;
        }
        EXPECT_GT(covered, keys.pixels.size() / 20);
        return count;
    }
};

TEST_P(MesaAgreement, ExactlyWhereNothingIsRounded) {
    if (start_llvmpipe().empty()) GTEST_SKIP() << "Mesa's EGL is not installed";
    // Corners on half pixels put many samples exactly on edges. No two triangles overlap.
    Random random(3);
    Mesh mesh;
    for (uint32_t i = 0; i < 3 * 256; ++i) {
        const glm::uvec2 cell(i / 3 % 16, i / 3 / 16);
        const Vec2 pixel = Vec2(cell * 16u) +
                           0.5f * glm::round(Vec2(random.between(0, 31), random.between(0, 31)));
        mesh.positions.emplace_back(pixel / 128.0f - 1.0f, -1.0f);
        mesh.indices.push_back(i);
    }
    EXPECT_EQ(differing(scene_of(mesh), {.width = 256, .height = 256}), 0u);
}

TEST_P(MesaAgreement, ButForRoundingOnAnyView) {
    if (start_llvmpipe().empty()) GTEST_SKIP() << "Mesa's EGL is not installed";
    const SharedScene scene = scene_of(make_knot(150, 12, 0.2f));
    Random random(4);
    for (int i = 0; i < 8; ++i) {
        const Camera camera{random.point(i < 4 ? 2.5f : 0.8f), random.point(0.2f), {0, 1, 0}, 75.0};
        EXPECT_LE(differing(scene, camera_view(camera, *scene, 400, 300)), 400u * 300 / 2000)
            << "camera " << i;
    }
}

INSTANTIATE_TEST_SUITE_P(Raster, MesaAgreement, all_paths, path_name);

}  // namespace
}  // namespace triptych::test
