#include <algorithm>

#include "tests/raster/raster_test.h"

namespace triptych::test {
namespace {

using raster::Pass;

class Coverage : public OnEachPath {
protected:
    /// How many pixels do not have exactly `expected` fragments.
    static size_t miscounted(raster::VisibilityRenderer& drawer, const CameraView& camera,
                             uint64_t expected) {
        drawer.draw(camera, Pass::overdraw);
        const Image<uint64_t> counts = drawer.keys();
        return counts.pixels.size() - std::ranges::count(counts.pixels, expected);
    }
};

/// One world unit is one pixel, with the origin at the picture's top left corner.
CameraView pixel_camera(uint32_t width, uint32_t height) {
    const Vec2 half = Vec2(width, height) * 0.5f;
    return {.eye = {half, -1.0f},
            .up = {0, -1, 0},
            .forward = {0, 0, 1},
            .half_extent = half,
            .width = width,
            .height = height,
            .orthographic = true};
}

/// A sheet over the given grid lines, whose cells are split and wound at random.
Mesh sheet(std::span<const float> lines, Random& random, const std::function<Vec3(Vec2)>& place) {
    Mesh mesh;
    const auto side = static_cast<uint32_t>(lines.size());
    for (const float y : lines) {
        for (const float x : lines) mesh.positions.push_back(place({x, y}));
    }
    for (uint32_t cell = 0; cell + side + 1 < side * side; ++cell) {
        if (cell % side == side - 1) continue;
        std::array ring{cell, cell + 1, cell + side + 1, cell + side};
        std::ranges::rotate(ring, ring.begin() + static_cast<int>(random.between(0.0f, 3.99f)));
        mesh.indices.insert(mesh.indices.end(),
                            {ring[0], ring[1], ring[2], ring[0], ring[3], ring[2]});
    }
    return mesh;
}

TEST_P(Coverage, TopAndLeftEdgesOwnTheirSamples) {
    auto drawer = renderer(scene_of(make_quad({2.5f, 1.5f, 0}, {4, 0, 0}, {0, 3, 0})));
    drawer.draw(pixel_camera(9, 7), Pass::overdraw);
    const Image<uint64_t> counts = drawer.keys();
    for (uint32_t y = 0; y < 7; ++y) {
        for (uint32_t x = 0; x < 9; ++x)
            EXPECT_EQ(counts.at(x, y), x >= 2 && x < 6 && y >= 1 && y < 4 ? 1u : 0u)
                << x << ", " << y;
    }
}

TEST_P(Coverage, SheetWithVerticesOnSamplesCoversEachOnce) {
    for (uint32_t seed = 0; seed < 20; ++seed) {
        Random random(seed);
        // From far beyond the guard band, through cells of every size.
        std::vector<float> lines{-1e7f, -3e4f, -20.5f};
        while (lines.back() < 160.0f)
            lines.push_back(lines.back() +
                            0.5f * std::round(std::exp2(random.between(0.0f, 7.0f))));
        lines.insert(lines.end(), {5e4f, 2e8f});
        auto drawer =
            renderer(scene_of(sheet(lines, random, [](Vec2 p) { return Vec3(p, 0.0f); })));
        EXPECT_EQ(miscounted(drawer, pixel_camera(150, 131), 1), 0u) << "seed " << seed;
    }
}

TEST_P(Coverage, ClosedRoomCoversEachSampleOnceFromAnywhereInside) {
    // Many of the triangles cross the plane of the eye, or end far off screen.
    for (const uint32_t rings : {0u, 2u, 5u, 24u}) {
        const SharedScene scene =
            scene_of(rings == 0 ? make_box(Vec3(-0.4f), Vec3(0.4f)) : make_sphere(rings));
        auto drawer = renderer(scene);
        Random random(rings);
        for (int i = 0; i < 60; ++i) {
            const DVec3 eye = random.point(rings == 0 ? 0.3999f : 0.3f);
            const Camera camera{eye, eye + DVec3(random.point(1.0f)), random.point(1.0f),
                                std::min(std::exp2(random.between(-3.0f, 8.0f)), 170.0f)};
            EXPECT_EQ(miscounted(drawer, camera_view(camera, *scene, 97, 61), 1), 0u)
                << rings << " rings, camera " << i;
        }
    }
}

TEST_P(Coverage, GroundUnderTheEyeEndsAtTheHorizon) {
    for (uint32_t seed = 0; seed < 10; ++seed) {
        Random random(seed);
        const std::vector<float> lines{-1e6f, -900.0f, -7.0f, -0.3f, 0.0f,
                                       0.01f, 2.0f,    60.0f, 1e6f};
        const SharedScene scene =
            scene_of(sheet(lines, random, [](Vec2 p) { return Vec3(p.x, 0.0f, p.y); }));
        auto drawer = renderer(scene);
        const double height = std::exp2(random.between(-8.0f, 2.0f));
        const DVec3 heading =
            seed == 0 ? DVec3(0, 0, 1) : DVec3(random.point(1.0f)) * DVec3(1, 0, 1);
        const Camera camera{{0, height, 0}, DVec3(0, height, 0) + heading};
        drawer.draw(camera_view(camera, *scene, 80, 60), Pass::overdraw);
        const Image<uint64_t> counts = drawer.keys();
        const auto horizon = counts.pixels.begin() + std::ptrdiff_t{80} * 30;
        EXPECT_EQ(std::count(counts.pixels.begin(), horizon, 0u), 80 * 30) << "seed " << seed;
        EXPECT_EQ(std::count(horizon, counts.pixels.end(), 1u), 80 * 30) << "seed " << seed;
    }
}

TEST_P(Coverage, OrthographicViewLeavesOutWhatIsBehindTheEye) {
    // The quad passes through the plane of the eye, z = -1, at x = 8.
    auto drawer = renderer(scene_of(make_quad({0, 0, -5}, {16, 0, 8}, {0, 4, 0})));
    drawer.draw(pixel_camera(16, 4));
    const Image<uint64_t> keys = drawer.keys();
    for (uint32_t x = 0; x < 16; ++x) EXPECT_EQ(keys.at(x, 2) != 0, x >= 8) << x;
}

TEST_P(Coverage, WidestPictureIsCoveredOnce) {
    const SharedScene scene = scene_of(make_sphere(9));
    auto drawer = renderer(scene);
    const Camera camera{.eye = {0.1, 0.2, 0.3}, .target = {1, 0, 0.4}, .fov_degrees = 0.05};
    EXPECT_EQ(miscounted(drawer, camera_view(camera, *scene, max_picture_side, 5), 1), 0u);
    EXPECT_EQ(miscounted(drawer, camera_view(camera, *scene, 1, 1), 1), 0u);
}

INSTANTIATE_TEST_SUITE_P(Raster, Coverage, all_paths, path_name);

}  // namespace
}  // namespace triptych::test
