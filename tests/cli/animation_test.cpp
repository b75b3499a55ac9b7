#include "render/image/image_file.h"
#include "tests/cli/cli_test.h"
#include "tests/support/sliding_triangle.h"

namespace triptych::test {
namespace {

class Animation : public CliTest {
protected:
    float depth_in(const std::string& name) const {
        return read_linear_image(file(name)).at(0, 0).x;
    }

    const std::filesystem::path model = folder.write("slide.gltf", sliding_triangle_gltf);
    const std::string probe =
        "render slide.gltf --size 1x1 --aov depth --eye 0.2,0.2,1 --target 0.2,0.2,0 ";
};

TEST_F(Animation, PosesAtATimeInBothModesAndTheViewRemembersIt) {
    for (const std::string mode : {"trace", "raster"}) {
        succeed(probe + "--at 0.5 -o posed.exr --mode " + mode);
        EXPECT_NEAR(depth_in("posed.exr"), 2.0f, 1e-4f);
    }
    succeed("render --view posed.exr -o again.pfm");
    EXPECT_NEAR(depth_in("again.pfm"), 2.0f, 1e-4f);
}

TEST_F(Animation, RendersARangeOfFrames) {
    succeed(probe + "--animation away --frames 1-3 --fps 4 -o frame.pfm");
    EXPECT_FALSE(std::filesystem::exists(file("frame-0000.pfm")));
    EXPECT_NEAR(depth_in("frame-0001.pfm"), 1.5f, 1e-4f);
    EXPECT_NEAR(depth_in("frame-0003.pfm"), 2.5f, 1e-4f);
}

TEST_F(Animation, ATurntableGoesRoundOnce) {
    succeed("render square.obj --size 1x1 --aov normal --turntable 2 -o turn.pfm");
    EXPECT_NEAR(read_linear_image(file("turn-0000.pfm")).at(0, 0).z, 1.0f, 1e-4f);
    EXPECT_NEAR(read_linear_image(file("turn-0001.pfm")).at(0, 0).z, -1.0f, 1e-4f);
}

TEST_F(Animation, WrongChoicesAreNamed) {
    fail(probe + "--path cpu --animation walk -o a.pfm", 1, "away");
    fail(probe + "--path cpu --variant red -o a.pfm", 1, "variant");
    fail(probe + "--frames 5-2 -o a.pfm", 2, "--frames");
}

}  // namespace
}  // namespace triptych::test
