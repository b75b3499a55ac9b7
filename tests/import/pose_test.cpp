#include "render/scene/model.h"
#include "tests/import/gltf_builder.h"

namespace triptych::test {
namespace {

class Posing : public ImportTest {
protected:
    /// One clip moves `path` of `node` through `values`, at one and three seconds.
    std::string clip(const char* path, const char* interpolation, const char* type,
                     const std::vector<float>& values, int node = 0) {
        const size_t times = file.floats("SCALAR", {1, 3});
        return fmt::format(
            R"("animations":[{{"name":"move","channels":[{{"sampler":0,"target":{{"node":{},"path":"{}"}}}}],)"
            R"("samplers":[{{"input":{},"output":{},"interpolation":"{}"}}]}}])",
            node, path, times, file.floats(type, values), interpolation);
    }

    /// Where the triangle's second corner, at rest (1, 0, 0), is drawn.
    static DVec3 corner_at(const LoadedScene& loaded, double seconds) {
        const Scene scene = pose_scene(*loaded.model, {0, seconds});
        EXPECT_EQ(fault_in(scene), "");
        return triangles_of(scene).at(0)[1];
    }

    GltfBuilder file;
};

TEST_F(Posing, StepAndLinearKeysHoldAtTheEnds) {
    const LoadedScene linear =
        load("a.glb", file.glb(clip("translation", "LINEAR", "VEC3", {0, 2, 0, 0, 6, 0})));
    EXPECT_EQ(linear.report.upper.y, 1);
    EXPECT_THAT(linear.report.animations, ElementsAre("move"));
    EXPECT_EQ(linear.model->clips.at(0).seconds, 3);
    for (const auto& [seconds, y] : {std::pair(0.0, 2), {1.5, 3}, {3.0, 6}, {9.0, 6}}) {
        EXPECT_EQ(corner_at(linear, seconds), DVec3(1, y, 0));
    }
    EXPECT_EQ(pose_scene(*linear.model, {0, 2.0}).meshes.at(0), linear.scene->meshes.at(0));
    const LoadedScene step =
        load("a.glb", file.glb(clip("scale", "STEP", "VEC3", {2, 1, 1, 5, 1, 1})));
    EXPECT_EQ(corner_at(step, 2.99).x, 2);
    EXPECT_EQ(corner_at(step, 3).x, 5);
}

TEST_F(Posing, RotationsTakeTheShortWayAtConstantSpeed) {
    const float half = std::sqrt(0.5f);
    const LoadedScene loaded = load(
        "a.glb", file.glb(clip("rotation", "LINEAR", "VEC4", {0, 0, 0, 1, 0, 0, -half, -half})));
    EXPECT_THAT(corner_at(loaded, 1.5), is_near(DVec3(std::cos(pi / 8), std::sin(pi / 8), 0)));
}

TEST_F(Posing, ACubicSplineReproducesACubic) {
    // y = t^3, whose slope is 3 at one second and 27 at three.
    const LoadedScene loaded =
        load("a.glb", file.glb(clip("translation", "CUBICSPLINE", "VEC3",
                                    {9, 9, 9, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 9, 9, 9})));
    for (const double t : {1.0, 1.5, 2.75})
        EXPECT_THAT(corner_at(loaded, t), is_near(DVec3(1, t * t * t, 0)));
}

TEST_F(Posing, MorphsApplyByDefaultAndInClips) {
    file.floats("VEC3", {0, 0, 0, 4, 0, 0, 0, 0, 0});
    file.floats("VEC3", {0, 0, 0, 0, 0, 8, 0, 0, 0});
    const std::string mesh =
        R"("meshes":[{"weights":[0.5,0],"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":1},{"POSITION":2}]}]}],)";
    const LoadedScene loaded =
        load("a.glb", file.glb(mesh + clip("weights", "LINEAR", "SCALAR", {0, 0, 1, 0.5f})));
    EXPECT_EQ(loaded.report.upper, DVec3(3, 1, 0));
    EXPECT_EQ(corner_at(loaded, 2), DVec3(3, 0, 2));
    EXPECT_EQ(
        load("a.glb", file.glb(mesh + R"("nodes":[{"mesh":0,"weights":[0,1]}])")).report.upper,
        DVec3(1, 1, 8));
}

TEST_F(Posing, JointsAlonePlaceASkinnedMesh) {
    file.values<uint8_t>("VEC4", 5121, {0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0});
    file.floats("VEC4", {1, 0, 0, 0, 0.25f, 0.75f, 0, 0, 1, 0, 0, 0});
    file.floats("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1,
                         1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1});
    file.floats("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1});
    const std::string members =
        one_primitive(R"("attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"NORMAL":4})") +
        R"(,"skins":[{"joints":[2,1],"inverseBindMatrices":3}],"scenes":[{"nodes":[0,2]}],
        "nodes":[{"mesh":0,"skin":0,"translation":[50,50,50]},{"translation":[1,0,4]},{"children":[1],"scale":[1,1,1]}],)" +
        clip("translation", "LINEAR", "VEC3", {1, 0, 0, 1, 8, 0}, 1);
    const LoadedScene loaded = load("a.glb", file.glb(members));
    EXPECT_EQ(loaded.report.upper, DVec3(1, 1, 3));
    EXPECT_EQ(corner_at(loaded, 2), DVec3(1, 3, 0));

    const LoadedScene mirrored = load("a.glb", file.glb(replaced(members, "[1,1,1]", "[-1,1,1]")));
    const auto [a, b, c] = triangles_of(*mirrored.scene).at(0);
    EXPECT_GT(glm::cross(b - a, c - a).z, 0.0);
    EXPECT_EQ(first_mesh(mirrored).normals.at(0), Vec3(0, 0, 1));
}

TEST_F(Posing, InvalidKeysCostOnlyTheirChannel) {
    const LoadedScene loaded =
        load("a.glb", file.glb(clip("rotation", "LINEAR", "VEC3", {0, 0, 0, 1, 1, 1})));
    EXPECT_THAT(loaded.report.warnings, ElementsAre(HasSubstr("invalid keys")));
    EXPECT_EQ(corner_at(loaded, 2), DVec3(1, 0, 0));
}

}  // namespace
}  // namespace triptych::test
