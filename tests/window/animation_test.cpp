#include "tests/support/sliding_triangle.h"
#include "tests/window/window_test.h"

namespace triptych::test {
namespace {

using Playing = WindowTest;

TEST_F(Playing, SpacePlaysTheAnimationAndAnotherSceneStartsUnposed) {
    start({folder().write("slide.gltf", sliding_triangle_gltf).string()});
    const Camera camera = settings().camera;
    press("space");
    wait_until([&](const Json&) { return settings().pose.seconds > 0.2; });
    keep_picture("timeline");
    press("space");
    wait_for_input();
    settle();
    EXPECT_EQ(settings().pose.animation, "0");
    EXPECT_EQ(settings().camera, camera);

    drop(folder().write("square.obj", square_obj));
    wait_until([&](const Json&) { return settings().pose == PoseChoice{}; });
}

TEST_F(Playing, ADenoisedScreenshotIsSavedAndThePictureSettles) {
    start({"cornell", "--denoise"});
    settle();
    keep_picture("denoised");
    press("F12");
    wait_for_notice("Saved cornell-0001.png");
    EXPECT_TRUE(std::filesystem::exists(file("cornell-0001.png")));
}

}  // namespace
}  // namespace triptych::test
