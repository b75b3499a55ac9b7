#pragma once

#include <gmock/gmock.h>

#include "render/backend/paths.h"
#include "scenes/scene_builder.h"
#include "scenes/shapes.h"

namespace triptych::test {

/// A test that runs on each path, and is skipped on one that cannot run here.
class OnEveryPath : public testing::TestWithParam<Path> {
protected:
    void SetUp() override {
        const PathStatus status = probe_path(GetParam());
        if (!status.available) GTEST_SKIP() << status.description;
    }

    /// A small picture with no light from outside.
    static Settings view(DVec3 eye, DVec3 target, double fov_degrees, uint32_t samples) {
        return {.path = GetParam(),
                .width = 16,
                .height = 16,
                .samples = samples,
                .camera = {.eye = eye, .target = target, .fov_degrees = fov_degrees},
                .environment = {.kind = EnvironmentKind::none}};
    }
};

inline std::string path_name(const testing::TestParamInfo<Path>& info) {
    return info.param == Path::gpu ? "gpu" : (info.param == Path::cpu ? "cpu" : "reference");
}

#define TRIPTYCH_ON_EVERY_PATH(suite)                                                           \
    INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values(Path::gpu, Path::cpu, Path::reference), \
                             path_name)

inline Settings in_white_light(Settings settings) {
    settings.environment = {.kind = EnvironmentKind::uniform, .radiance = Vec3(1.0f)};
    return settings;
}

inline Vec3 mean_color(const FloatImage& image) {
    DVec3 sum(0.0);
    for (const Vec4& pixel : image.pixels) sum += DVec3(pixel);
    return sum / static_cast<double>(image.pixels.size());
}

/// Each channel within `share` of its expected value.
inline testing::AssertionResult is_within(Vec3 actual, Vec3 expected, float share) {
    if (glm::all(glm::lessThanEqual(glm::abs(actual - expected), share * glm::abs(expected))))
        return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << actual.x << ", " << actual.y << ", " << actual.z << " is not within " << share
           << " of " << expected.x << ", " << expected.y << ", " << expected.z;
}

/// Turns by an angle that lines nothing up with an axis, then scales and moves.
inline Affine tilted(float scale = 1.0f, Vec3 position = Vec3(0.0f)) {
    const Vec3 x = glm::normalize(Vec3(0.8f, 0.5f, -0.3f));
    const Vec3 y = glm::normalize(glm::cross(Vec3(0.2f, 0.3f, 0.9f), x));
    return {x * scale, y * scale, glm::cross(x, y) * scale, position};
}

}  // namespace triptych::test
