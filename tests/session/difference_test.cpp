#include "render/compare/difference.h"

#include <gtest/gtest.h>

#include <random>

#include "render/bench/path_benchmark.h"

namespace triptych::test {
namespace {

/// A gradient under skewed noise, like a path tracer's after `samples` samples.
FloatImage noisy(uint32_t seed, float samples, Vec3 gain = Vec3(1.0f)) {
    std::mt19937 engine(seed);
    std::gamma_distribution<float> noise(samples, 1.0f / samples);
    FloatImage image(160, 120);
    for (uint32_t y = 0; y < image.height; ++y)
        for (uint32_t x = 0; x < image.width; ++x)
            image.at(x, y) =
                Vec4(gain * (0.1f + 0.01f * static_cast<float>(x)) * noise(engine), 1.0f);
    return image;
}

TEST(Verdicts, NoiseAloneIsNoDifference) {
    for (uint32_t seed = 0; seed < 40; seed += 2)
        for (const float samples : {1.0f, 16.0f, 1000.0f})
            EXPECT_TRUE(measure_difference(noisy(seed, 1.0f), noisy(seed + 1, samples)).agrees);
}

TEST(Verdicts, TwoPercentOrATintOrAMissingPatchIs) {
    const FloatImage truth = noisy(1, 16.0f);
    const Difference brighter = measure_difference(noisy(2, 16.0f, Vec3(1.02f)), truth);
    EXPECT_FALSE(brighter.agrees);
    EXPECT_NEAR(brighter.bias, 0.02, 3 * brighter.bias_noise);
    EXPECT_FALSE(measure_difference(noisy(2, 16.0f, {1.03f, 1.0f, 0.97f}), truth).agrees);

    FloatImage holed = noisy(2, 16.0f);
    for (uint32_t y = 0; y < 40; ++y) std::fill_n(&holed.at(0, y), 20, Vec4(0.0f));
    EXPECT_FALSE(measure_difference(holed, truth).agrees);
}

TEST(Timings, AreSummarisedByRank) {
    std::vector<double> milliseconds;
    for (int i = 100; i > 0; --i) milliseconds.push_back(i);
    EXPECT_EQ(summarise("", milliseconds).median_ms, 50.5);
    EXPECT_EQ(summarise("", milliseconds).p95_ms, 95.0);
    EXPECT_EQ(summarise("", {7.0}).p95_ms, 7.0);
}

}  // namespace
}  // namespace triptych::test
