#include <fmt/format.h>

#include "render/import/import.h"
#include "render/trace/tracers.h"
#include "tests/support/test_files.h"
#include "tests/trace/display_error.h"
#include "tests/trace/on_every_path.h"

namespace triptych::test {
namespace {

class LiveFilter : public OnEveryPath {
protected:
    /// One filtered sample against `rival` raw ones, after a cut and at the end of a short move.
    static void check(const std::filesystem::path& scene, const Camera& camera, float exposure_ev,
                      uint32_t rival) {
        const auto tracer = make_gpu_tracer();
        tracer->set_scene(load_scene(scene).scene);
        Settings settings{.width = 1280,
                          .height = 720,
                          .samples = 1024,
                          .seed = 1,
                          .camera = camera,
                          .display = {.exposure_ev = exposure_ev, .auto_exposure = false}};
        const ByteImage converged = shown_by(*tracer, settings);
        settings.seed = 0;
        settings.samples = rival;
        const double raw = display_error(shown_by(*tracer, settings), converged);

        settings.denoise = true;
        settings.samples = 256;
        const auto one_sample_from = [&](double steps_back) {
            settings.camera.eye = glm::mix(camera.eye, camera.target, -1e-3 * steps_back);
            tracer->restart(settings);
            while (tracer->statistics().samples < 1.0) tracer->advance(Seconds(0.0));
            EXPECT_EQ(tracer->statistics().samples, 1.0);
            ByteImage picture(settings.width, settings.height);
            tracer->resolve(settings.display, {picture.pixels});
            return display_error(picture, converged);
        };
        const double after_cut = one_sample_from(0);
        settings.seed = 2;  // Any change but the camera's drops the history.
        for (int steps_back = 15; steps_back > 0; --steps_back) one_sample_from(steps_back);
        const double moving = one_sample_from(0);
        fmt::print(
            "Display error: {:.1f} raw at {} spp; filtered at 1 spp, {:.1f} after a cut and {:.1f} "
            "moving\n",
            raw, rival, after_cut, moving);
        EXPECT_LT(moving, raw);
        EXPECT_LT(moving, after_cut);
    }
};
INSTANTIATE_TEST_SUITE_P(On, LiveFilter, testing::Values(Path::gpu), path_name);

TEST_P(LiveFilter, CornellBox) {
    check("cornell", {.eye = {0, 1, 2.5}, .target = {0, 1, 0}}, 0.0f, 32);
}

TEST_P(LiveFilter, Sponza) {
    const auto file = outside_data("scenes/sponza/Sponza.gltf");
    if (!file) GTEST_SKIP() << "needs Sponza";
    check(*file, {.eye = {-10, 2, -0.3}, .target = {10, 3, -0.3}, .fov_degrees = 60}, 5.0f, 32);
}

}  // namespace
}  // namespace triptych::test
