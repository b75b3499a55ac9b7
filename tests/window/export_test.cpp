#include "render/core/files.h"
#include "render/image/image_file.h"
#include "tests/window/window_test.h"

namespace triptych::test {
namespace {

using Export = WindowTest;

TEST_F(Export, AScreenshotEqualsTheWindowAndNeverOverwrites) {
    folder().write("cornell-0001.png", "precious");
    start({"cornell"});
    settle();
    const ByteImage shown = display().capture(width, height);
    press("--delay 60 F12 F12");
    wait_for_notice("Saved cornell-0002.png");
    wait_for_notice("Saved cornell-0003.png");
    EXPECT_TRUE(read_byte_image(file("cornell-0002.png")).pixels == shown.pixels);
    EXPECT_EQ(read_file(file("cornell-0001.png")).view(), "precious");
    press("shift+F12");
    wait_for_notice("Saved cornell-window-0001.png");
    EXPECT_EQ(read_byte_image(file("cornell-window-0001.png")).width, width + 360);
}

TEST_F(Export, RenderRepeatsAScreenshotTakenInMidRender) {
    start({"cornell", "--spp", "100000", "--size", "96x96"});
    input("mousemove 20 20 mousedown 1 mousemove 24 26 mouseup 1");
    wait_until([&](const Json& now) {
        return settings().camera.eye.x != 0.0 && now["picture"]["samples"] > 20;
    });
    press("F12");
    quit();  // At once: the screenshot must still arrive.
    const Outcome again =
        Process({triptych_program(), "render", "--view", "cornell-0001.png", "-o", "again.png"},
                folder().path())
            .wait();
    ASSERT_EQ(again.status, 0) << again.err;
    EXPECT_TRUE(read_byte_image(file("again.png")).pixels ==
                read_byte_image(file("cornell-0001.png")).pixels);
}

TEST_F(Export, DroppedPicturesAndSavedViewsBringTheViewBack) {
    start({"cornell", "--seed", "7"});
    settle();
    const Json first = state()["settings"];
    press("F12 ctrl+s");
    wait_for_notice("Saved cornell-0001.png");
    wait_for_notice("Saved cornell-view-0001.json");

    drop(folder().write("square.obj", square_obj));
    wait_for("/scene", "square.obj");
    drop(file("cornell-0001.png"));
    wait_for("/settings/eye", first["eye"]);
    EXPECT_NE(state()["scene"], "square.obj");

    camera_after("key 3");
    click("Timing");
    click("Camera");
    click("View");
    click("cornell-view-0001");
    wait_for("/settings", first);
}

TEST_F(Export, AnExrIsRenderedInTheBackgroundWithItsLayers) {
    start({"cornell", "--fov", "10"});
    click("Tab: Export");
    click("Format");
    click("EXR with layers");
    click("Render at 1 spp and save");
    wait_for_notice("Saved cornell-0001.exr");
    EXPECT_EQ(read_linear_image(file("cornell-0001.exr")).height, height);
    EXPECT_GT(read_image_layer(file("cornell-0001.exr"), "depth", "Z").at(160, 400).x, 3.0f);
}

TEST_F(Export, ALongOneCanBeCancelledAndLeavesNoFile) {
    start({"cornell", "--spp", "1000000"});
    click("Tab: Export");
    click("Render at 1000000 spp and save");
    click("Cancel");
    wait_until([](const Json& now) { return !now["controls"].contains("Cancel"); });
    quit();
    EXPECT_FALSE(std::filesystem::exists(file("cornell-0001.png")));
}

}  // namespace
}  // namespace triptych::test
