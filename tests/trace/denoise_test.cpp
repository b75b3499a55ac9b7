#include "render/denoise/quick_denoise.h"
#include "scenes/builtin.h"
#include "tests/trace/display_error.h"
#include "tests/trace/on_every_path.h"

namespace triptych::test {
namespace {

class Denoise : public OnEveryPath {
protected:
    static Settings box_view(uint32_t samples) {
        Settings settings = view({0, 0.8, 2.4}, {0, 0.7, 0}, 38, samples);
        settings.width = settings.height = 64;
        return settings;
    }

    const std::shared_ptr<const Scene> box =
        std::make_shared<const Scene>(*make_builtin_scene("cornell"));
};
INSTANTIATE_TEST_SUITE_P(On, Denoise, testing::Values(Path::gpu, Path::cpu), path_name);

TEST_P(Denoise, FourSamplesBeatSixteenRawOnesAndTheLightIsKept) {
    const auto backend = make_backend(GetParam(), Mode::trace);
    backend->set_scene(box);
    Settings settings = box_view(256);
    const ByteImage converged = shown_by(*backend, settings);
    const Vec3 brightness = mean_color(backend->read_film());

    settings.seed = 1;
    settings.samples = 16;
    const double raw = display_error(shown_by(*backend, settings), converged);
    settings.samples = 4;
    settings.denoise = true;
    EXPECT_LT(display_error(shown_by(*backend, settings), converged), raw);
    EXPECT_TRUE(is_within(mean_color(backend->read_film()), brightness, 0.05f));
    EXPECT_EQ(backend->statistics().samples, 4.0);
}

TEST_P(Denoise, ARestartAbandonsIt) {
    const auto backend = make_backend(GetParam(), Mode::trace);
    backend->set_scene(box);
    Settings settings = box_view(1);
    settings.denoise = true;
    backend->restart(settings);
    backend->advance(Seconds(10.0));
    EXPECT_FALSE(backend->statistics().finished);
    settings.denoise = false;
    shown_by(*backend, settings);
    EXPECT_TRUE(backend->read_film().pixels == render_film(box, settings).pixels);
}

TEST_P(Denoise, TheQuickFilterHalvesTheErrorAndKeepsTheLight) {
    const auto render = [&](uint32_t samples, Aov aov) {
        Settings settings = box_view(samples);
        settings.aov = aov;
        return render_film(box, settings);
    };
    const FloatImage converged = render(256, Aov::color);
    const auto error = [&](const FloatImage& picture) {
        double sum = 0.0;
        for (size_t i = 0; i < picture.pixels.size(); ++i)
            sum += glm::distance(picture.pixels[i], converged.pixels[i]);
        return sum;
    };
    const FloatImage noisy = render(1, Aov::color);
    const FloatImage filtered = quick_denoise(
        noisy, {render(1, Aov::albedo), render(1, Aov::normal)}, render(1, Aov::depth),
        camera_view(box_view(1).camera, *box, noisy.width, noisy.height));
    EXPECT_LT(error(filtered), 0.5 * error(noisy));
    EXPECT_TRUE(is_within(mean_color(filtered), mean_color(noisy), 0.05f));
}

}  // namespace
}  // namespace triptych::test
