#include "scenes/builtin.h"
#include "tests/raster/raster_test.h"

#if TRIPTYCH_CUDA
#include "render/raster/gpu/gpu_processor.h"
#endif

namespace triptych::test {
namespace {

using raster::Pass;

class Culling : public OnEachPath {};

TEST_P(Culling, NeverChangesAKeyWhileMovingOrAfterACut) {
    for (uint32_t seed = 0; seed < 3; ++seed) {
        const SharedScene scene = cluttered_scene(seed, true);
        auto culled = renderer(scene);
        auto whole = renderer(scene);
        Random random(seed);
        Camera camera;
        for (int frame = 0; frame < 32; ++frame) {
            if (frame % 4 == 0) {
                camera = {random.point(8.0f),
                          random.point(2.0f),
                          {0, 1, 0},
                          random.between(15.0f, 110.0f),
                          frame % 16 == 12};
            }
            camera.eye += random.point(0.1f);
            const CameraView view =
                camera_view(camera, *scene, frame < 18 ? 256 : 203, frame < 18 ? 128 : 150);
            culled.draw(view, Pass::geometry, true);
            whole.draw(view, Pass::geometry, false);
            ASSERT_TRUE(culled.keys().pixels == whole.keys().pixels)
                << "seed " << seed << ", frame " << frame;
        }
    }
}

TEST_P(Culling, NeverChangesAShadedPicture) {
    const auto scene = std::make_shared<const Scene>(*make_builtin_scene("showcase"));
    Settings settings{.mode = Mode::raster,
                      .width = 120,
                      .height = 68,
                      .samples = 2,
                      .camera = default_camera(*scene, UpAxis::y, 16.0 / 9.0)};
    const FloatImage culled = render(scene, settings);
    settings.raster.culling = false;
    EXPECT_TRUE(culled.pixels == render(scene, settings).pixels);
}

TEST_P(Culling, MemoryDoesNotGrowWithTheTrianglesThatInstancesDraw) {
    const auto bytes_for = [](const char* name) {
        const auto scene = std::make_shared<const Scene>(*make_builtin_scene(name));
        auto drawer = renderer(scene);
        drawer.draw(camera_view(default_camera(*scene, UpAxis::y, 1.0), *scene, 64, 64));
        return drawer.bytes();
    };
    // 300 million more triangles, for little but the instances themselves.
    constexpr size_t bytes_per_instance = 256;
    EXPECT_LT(bytes_for("stress:100kx4000"),
              bytes_for("stress:100kx1000") + 3000 * bytes_per_instance);
}

INSTANTIATE_TEST_SUITE_P(Raster, Culling, fast_paths, path_name);

TEST(GpuQueue, OverflowLosesNothing) {
    if (!probe_path(Path::gpu).available) GTEST_SKIP() << "no GPU";
#if TRIPTYCH_CUDA
    const SharedScene scene = cluttered_scene(7, true);
    const CameraView view = camera_view({{1, 2, 9}}, *scene, 800, 600);
    raster::VisibilityRenderer roomy(scene, raster::make_gpu_processor({}));
    for (const uint32_t pixels : {1u << 12, 1u << 17}) {
        raster::VisibilityRenderer cramped(
            scene, raster::make_gpu_processor({.pixels_per_queued_footprint = pixels}));
        for (const Pass pass : {Pass::geometry, Pass::overdraw}) {
            roomy.draw(view, pass);
            cramped.draw(view, pass);
            EXPECT_TRUE(roomy.keys().pixels == cramped.keys().pixels);
        }
    }
#endif
}

}  // namespace
}  // namespace triptych::test
