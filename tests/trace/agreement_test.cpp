// The fast paths against the reference, by Welch's t-test on independent renders.

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "render/import/import.h"
#include "tests/support/test_files.h"
#include "tests/trace/on_every_path.h"

namespace triptych::test {
namespace {

constexpr uint32_t renders = 32;
constexpr uint32_t blocks_across = 4;

/// The red, green and blue of each block, and then the whole picture's brightness.
using Measures = std::array<double, 3 * blocks_across * blocks_across + 1>;

Measures measure(const FloatImage& image) {
    Measures sums{};
    for (uint32_t y = 0; y < image.height; ++y) {
        for (uint32_t x = 0; x < image.width; ++x) {
            const uint32_t block =
                y * blocks_across / image.height * blocks_across + x * blocks_across / image.width;
            for (int c = 0; c < 3; ++c) sums[3 * block + c] += image.at(x, y)[c];
            sums.back() += average(Vec3(image.at(x, y)));
        }
    }
    return sums;
}

struct Estimate {
    Measures mean{};
    Measures variance{};  ///< Of the mean.
};

Estimate estimate(const std::shared_ptr<const Scene>& scene, Settings settings, Path path) {
    std::vector<Measures> runs(renders);
    tbb::enumerable_thread_specific<std::unique_ptr<Backend>> backends;
    const auto render = [&](uint32_t run) {
        auto& backend = backends.local();
        if (!backend) (backend = make_backend(path, Mode::trace))->set_scene(scene);
        Settings seeded = settings;
        seeded.seed = run;
        backend->restart(seeded);
        backend->advance(Seconds(1e9));
        runs[run] = measure(backend->read_film());
    };
    if (path == Path::reference) {
        tbb::parallel_for(0u, renders, [&](uint32_t run) {
            tbb::this_task_arena::isolate([&] { render(run); });
        });
    } else {
        for (uint32_t run = 0; run < renders; ++run) render(run);
    }

    Estimate result;
    for (size_t i = 0; i < result.mean.size(); ++i) {
        for (const Measures& run : runs) result.mean[i] += run[i] / renders;
        for (const Measures& run : runs)
            result.variance[i] += square(run[i] - result.mean[i]) / (renders * (renders - 1));
    }
    return result;
}

/// Equal renderers fail this about once in a thousand seeds.
testing::AssertionResult agree(const Estimate& a, const Estimate& b, double gain = 1.0) {
    for (size_t i = 0; i < a.mean.size(); ++i) {
        const double limit = i + 1 == a.mean.size() ? 4.0 : 5.0;
        const double rounding = square(1e-4 * b.mean[i]);
        const double error = std::sqrt(square(gain) * a.variance[i] + b.variance[i] + rounding);
        const double difference = gain * a.mean[i] - b.mean[i];
        if (std::abs(difference) > limit * error) {
            return testing::AssertionFailure()
                   << "measure " << i << ": " << gain * a.mean[i] << " against " << b.mean[i]
                   << ", " << difference / error << " standard errors apart";
        }
    }
    return testing::AssertionSuccess();
}

class Agreement : public OnEveryPath {
protected:
    static void check(const std::filesystem::path& source, uint32_t samples,
                      std::optional<Camera> camera = {}) {
        const auto scene = load_scene(source).scene;
        const Settings settings{.width = 32,
                                .height = 32,
                                .samples = samples,
                                .camera = camera.value_or(default_camera(*scene, UpAxis::y, 1.0))};
        const Estimate fast = estimate(scene, settings, GetParam());
        const Estimate reference = estimate(scene, settings, Path::reference);
        EXPECT_TRUE(agree(fast, reference));
        EXPECT_FALSE(agree(fast, reference, 1.02)) << "the test is too weak to notice 2%";
        EXPECT_FALSE(agree(fast, reference, 1 / 1.02)) << "the test is too weak to notice 2%";
    }

    static void check_outside(const char* relative, uint32_t samples,
                              std::optional<Camera> camera = {}) {
        const auto file = outside_data(relative);
        if (!file) GTEST_SKIP() << "needs " << relative;
        check(*file, samples, camera);
    }
};
INSTANTIATE_TEST_SUITE_P(On, Agreement, testing::Values(Path::gpu, Path::cpu), path_name);

TEST_P(Agreement, CornellBox) {
    check("cornell", 64);
}

TEST_P(Agreement, Showcase) {
    check("showcase", 64);
}

TEST_P(Agreement, GlossyCornellBox) {
    check_outside("scenes/cornell_box/CornellBox-Original.obj", 96);
}

TEST_P(Agreement, Sponza) {
    check_outside("scenes/sponza/Sponza.gltf", 64,
                  Camera{.eye = {-10, 2, -0.3}, .target = {10, 3, -0.3}, .fov_degrees = 60});
}

TEST_P(Agreement, DamagedHelmet) {
    check_outside("scenes/damaged_helmet/DamagedHelmet.glb", 16);
}

}  // namespace
}  // namespace triptych::test
