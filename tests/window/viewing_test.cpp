#include "render/image/image_file.h"
#include "tests/window/window_test.h"

namespace triptych::test {
namespace {

class Viewing : public WindowTest {
protected:
    /// Face on, at 100 pixels to the unit.
    void start_on_square() {
        start({folder().write("square.obj", square_obj).string(), "--eye", "0,0,4", "--target",
               "0,0,0", "--fov", "90"});
        settle();
    }
};

auto is_near(DVec3 point) {
    const auto distance = [point](DVec3 found) { return glm::distance(found, point); };
    return testing::ResultOf(distance, testing::Lt(1e-3));
}

TEST_F(Viewing, TheMouseOrbitsPansAndZoomsToTheCursor) {
    start_on_square();
    Camera camera = camera_after("mousemove 160 400 mousedown 3 mousemove 260 350 mouseup 3");
    EXPECT_THAT(camera.target, is_near({-1, -0.5, 0}));
    camera = camera_after("mousedown 2 mousemove 160 400 mouseup 2");
    EXPECT_THAT(camera.eye, is_near({0, 0, 4}));

    camera = camera_after("mousemove 260 400 click 4");
    EXPECT_LT(camera.eye.z, 4.0);
    EXPECT_NEAR((1.0 - camera.eye.x) / camera.eye.z, 0.25, 1e-6)
        << "the edge stays under the cursor";

    const Camera orbited = camera_after("mousedown 1 mousemove 160 400 mouseup 1");
    EXPECT_THAT(orbited.target, is_near(camera.target));
    EXPECT_NEAR(glm::distance(orbited.eye, orbited.target), camera.eye.z, 1e-6);
    EXPECT_GT(orbited.eye.x, camera.eye.x + 1.0);
}

TEST_F(Viewing, KeysFlyAndGiveAxisViews) {
    start_on_square();
    EXPECT_THAT(camera_after("key 3").eye, is_near({4, 0, 0}));
    EXPECT_THAT(camera_after("key 7").eye, is_near({0, 4, 0}));
    EXPECT_THAT(camera_after("key ctrl+1").eye, is_near({0, 0, -4}));
    EXPECT_TRUE(camera_after("key 5").orthographic);
    input("keydown w");
    wait_until([&](const Json&) { return settings().camera.target.z > 0.05; });
    EXPECT_THAT(camera_after("keyup w key f").target, is_near({0, 0, 0}));
    press("Tab");
    wait_for("/picture/width", width + 360);
}

TEST_F(Viewing, ADoubleClickSetsThePivot) {
    start_on_square();
    const Camera camera = camera_after("mousemove 210 350 click --repeat 2 --delay 1 1");
    EXPECT_THAT(camera.target, is_near({0.5, 0.5, 0}));
}

TEST_F(Viewing, TwoClicksMeasureADistance) {
    start_on_square();
    click("Tab: Scene");
    click("Measure a distance");
    wait_for("/measuring", true);
    click_at(100, 400);
    wait_until([](const Json& now) { return now["measured"].size() == 1; });
    click_at(240, 400);
    const Json points =
        wait_until([](const Json& now) { return now["measured"].size() == 2; })["measured"];
    EXPECT_NEAR(points[1][0].get<double>() - points[0][0].get<double>(), 1.4, 1e-4);
}

TEST_F(Viewing, ObjectsArePickedEditedAndHidden) {
    start_on_square();
    const auto middle = [&] { return display().capture(width, height).at(160, 400); };
    click("Tab: Scene");
    click_at(160, 400);
    wait_for("/selection", 0);
    const Rgba8 before = middle();
    click("Emission");
    wait_until([&](const Json&) { return middle() != before; });
    EXPECT_GT(display().capture(1, 1).at(0, 0).x, 0)
        << "the environment stays, although a lamp now lights the scene";
    click("Visible: 0");
    wait_for("/visible_objects", 0);
    EXPECT_EQ(settle()["picture"]["error"], "");
    click("Undo all changes");
    wait_for("/visible_objects", 1);
    settle();
    EXPECT_EQ(middle(), before);
}

TEST_F(Viewing, DroppedModelsAndEnvironmentsOpen) {
    start({"cornell"});
    display().drop(window_id(), {folder().write("square.obj", square_obj),
                                 folder().write("square.mtl", ""), folder().write("wood.png", "")});
    wait_for("/scene", "square.obj");
    EXPECT_EQ(settle()["notices"], Json::array());
    write_image(file("red.exr"), FloatImage(8, 4, Vec4(1, 0, 0, 1)));
    drop(file("red.exr"));
    wait_for("/settings/env", file("red.exr").string());
    settle();
    const Rgba8 corner = display().capture(width, height).at(0, 0);
    EXPECT_GT(corner.x, 2 * corner.y + 50);
}

TEST_F(Viewing, BadFilesDroppedInMidRenderLeaveThePictureAlone) {
    start({"cornell", "--spp", "100000"});
    const Json before = wait_until([](const Json& now) {
        return now["picture"]["width"] == width && now["picture"]["samples"] > 1;
    });
    for (const char* name : {"broken.glb", "broken.hdr", "broken.json"}) {
        drop(folder().write(name, "not what its name says"));
        const Json after = wait_for_notice(name);
        EXPECT_EQ(after["scene"], before["scene"]);
        EXPECT_EQ(after["settings"], before["settings"]);
        EXPECT_GE(after["picture"]["samples"], before["picture"]["samples"]);
    }
}

TEST_F(Viewing, AChangedFileIsReloadedWithTheCameraKept) {
    start_on_square();
    const Camera camera = camera_after("key 3");
    folder().write("square.obj", "v 0 0 0\nv 50 0 0\nv 0 50 0\nf 1 2 3\n");
    wait_for_notice("Reloaded");
    EXPECT_EQ(settings().camera, camera);
}

TEST_F(Viewing, TheOpenDialogBrowsesAndRemembers) {
    folder().write("models/square.obj", square_obj);
    start({"cornell"});
    press("ctrl+o");
    click("models/");
    click("square.obj");
    wait_for("/scene", "square.obj");
    click("Tone map");
    click("AgX");
    wait_for("/settings/tonemap", "agx");
    quit();

    start({"cornell"});
    EXPECT_EQ(state()["settings"]["tonemap"], "agx");
    click("Open…");
    click("square.obj");
    wait_for("/scene", "square.obj");
}

TEST_F(Viewing, ThePanelGrowsWithTheScreensDensity) {
    display().set_dots_per_inch(192);
    start({"cornell"});
    const Json controls = settle()["controls"];
    EXPECT_EQ(settings().width, width);
    EXPECT_NEAR(controls["Path: CPU"][0].get<double>(), width + 360, 2.0);
}

TEST_F(Viewing, AFirstSceneThatCannotBeReadEndsInOneLine) {
    const Outcome outcome = Process({triptych_program(), "missing.obj"}, folder().path(),
                                    {"DISPLAY=" + display().name(), "XDG_SESSION_TYPE=x11"})
                                .wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::EndsWith("triptych: missing.obj: no such file\n"));
}

}  // namespace
}  // namespace triptych::test
