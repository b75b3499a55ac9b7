#pragma once

#include <gtest/gtest.h>

#include <random>

#include "render/backend/paths.h"
#include "render/raster/visibility_renderer.h"
#include "scenes/scene_builder.h"
#include "scenes/shapes.h"

namespace triptych::test {

using SharedScene = std::shared_ptr<const Scene>;

/// Runs on each of the three paths, and skips the GPU where there is none.
class OnEachPath : public testing::TestWithParam<Path> {
protected:
    void SetUp() override {
        const PathStatus status = probe_path(GetParam());
        if (!status.available) GTEST_SKIP() << status.description;
    }

    /// On the GPU, occlusion culling is on however small the scene.
    static raster::VisibilityRenderer renderer(SharedScene scene);

    static FloatImage render(SharedScene scene, Settings settings) {
        settings.path = GetParam();
        return render_film(std::move(scene), settings);
    }
};

inline std::string path_name(const testing::TestParamInfo<Path>& info) {
    return info.param == Path::gpu ? "gpu" : info.param == Path::cpu ? "cpu" : "reference";
}

inline const auto all_paths = testing::Values(Path::gpu, Path::cpu, Path::reference);
inline const auto fast_paths = testing::Values(Path::gpu, Path::cpu);

class Random {
public:
    explicit Random(uint32_t seed) : engine_(seed) {}

    float between(float lowest, float highest) {
        return std::uniform_real_distribution(lowest, highest)(engine_);
    }
    Vec3 point(float reach) {
        return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }

private:
    std::mt19937 engine_;
};

SharedScene scene_of(Mesh mesh, const Material& material = {});

/// Knots, walls and loose triangles of every size that hide and cut through each other, some
/// drawn twice in the same place, with a few points and lines if `strokes`.
SharedScene cluttered_scene(uint32_t seed, bool strokes);

/// One frame, 64x64, from two units up the Z axis, in uniform light of radiance 1.
Settings plain_settings();

Material unlit(Vec4 color, AlphaMode mode = AlphaMode::opaque);

/// A square that faces +Z.
Mesh square_at(float z, float half_side = 1.0f);

/// The mean difference in colour over the mean colour of `expected`.
double relative_difference(const FloatImage& image, const FloatImage& expected);

inline testing::AssertionResult is_near(Vec4 pixel, Vec3 expected, float tolerance) {
    if (max_component(glm::abs(Vec3(pixel) - expected)) <= tolerance)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is " << pixel.x << ", " << pixel.y << ", " << pixel.z;
}

}  // namespace triptych::test
