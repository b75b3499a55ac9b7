#include <fmt/format.h>

#include <fstream>
#include <thread>

#include "render/backend/paths.h"
#include "render/image/image_file.h"
#include "tests/window/window_test.h"

namespace triptych::test {
namespace {

using testing::HasSubstr;
using Paths = WindowTest;

bool has_gpu() {
    return probe_path(Path::gpu).available;
}

/// A number from /proc/PID/status, such as "VmRSS:".
long process_figure(pid_t process, const std::string& key) {
    std::ifstream status(fmt::format("/proc/{}/status", process));
    std::string word;
    while (status >> word && word != key) {
    }
    long figure = 0;
    status >> figure;
    return figure;
}

TEST_F(Paths, ClicksAndKeysSwitchBetweenThem) {
    start({"cornell"});
    EXPECT_EQ(settle()["picture"]["path"], has_gpu() ? "gpu" : "cpu");
    click("Path: Reference");
    wait_for("/picture/path", "reference");
    EXPECT_EQ(settle()["picture"]["transfer"], "mapped");
    press("F2");
    wait_for("/picture/path", "cpu");
    click("Mode: Rasterise");
    wait_for("/picture/mode", "raster");
    EXPECT_EQ(settle()["picture"]["error"], "");
    press("m");
    wait_for("/picture/mode", "trace");
}

TEST_F(Paths, WithoutAGpuTheCpuTakesOverAndSaysWhy) {
    if (has_gpu()) GTEST_SKIP() << "needs a machine without a GPU";
    start({"cornell", "--path", "reference"});
    press("F1");
    wait_for("/picture/path", "cpu");
    EXPECT_THAT(settle()["picture"]["fallback_reason"].get<std::string>(),
                HasSubstr(probe_path(Path::gpu).description));
}

TEST_F(Paths, InteropAndTheCopyShowTheSamePixels) {
    if (!has_gpu() || std::getenv("TRIPTYCH_TEST_DISPLAY") == nullptr)
        GTEST_SKIP() << "needs a GPU, and its display in TRIPTYCH_TEST_DISPLAY";
    start({"cornell"});
    EXPECT_EQ(settle()["picture"]["transfer"], "interop");
    const ByteImage direct = display().capture(width, height);
    quit();
    start({"cornell", "--no-interop"});
    const Json picture = settle()["picture"];
    EXPECT_EQ(picture["transfer"], "copy");
    EXPECT_NE(picture["copy_reason"], "");
    EXPECT_TRUE(display().capture(width, height).pixels == direct.pixels);
}

TEST_F(Paths, SponzaIsShownOnEachOfThem) {
    const auto sponza = outside_data("scenes/sponza/Sponza.gltf");
    if (!sponza) GTEST_SKIP() << "needs the outside data";
    start({sponza->string(), "--eye", "-10,2,-0.3", "--target", "10,3,-0.3", "--fov", "60", "--spp",
           "100000", "--bounces", "8", "--size", has_gpu() ? "1240x900" : "320x240"});
    for (const std::string path : {"Reference", "CPU", "GPU"}) {
        if (path == "GPU" && !has_gpu()) continue;
        click("Path: " + path);
        const Json clicked = wait_for("/picture/path", path == "GPU"   ? "gpu"
                                                       : path == "CPU" ? "cpu"
                                                                       : "reference");
        const Json shown = wait_until([&](const Json& now) {
            const Json& picture = now["picture"];
            return picture["frames_shown"] > clicked["picture"]["frames_shown"].get<int>() + 1 &&
                   (path != "GPU" || picture["samples"] > 256);
        })["picture"];
        EXPECT_EQ(shown["error"], "");
        if (path == "GPU" && std::getenv("TRIPTYCH_TEST_DISPLAY") != nullptr) {
            EXPECT_EQ(shown["transfer"], "interop");
        }
    }
    keep_picture("sponza");
    press("F12");
    wait_for_notice("Saved Sponza-0001.png");
    EXPECT_EQ(read_byte_image(file("Sponza-0001.png")).width, settings().width);
}

TEST_F(Paths, TheSlowestFollowsTheCameraAtAReducedSize) {
    start({"showcase", "--path", "reference", "--size", "800x800", "--bounces", "12"});
    press("space");
    const int first = state()["picture"]["frames_shown"];
    const Json moving =
        wait_until([&](const Json& now) { return now["picture"]["frames_shown"] > first + 10; });
    EXPECT_LT(moving["picture"]["width"], 800);
}

TEST_F(Paths, OnceConvergedEverythingSleeps) {
    start({"cornell"});
    settle();
    // The last input is still owed a few frames; after those, a whole second must pass with none.
    EXPECT_TRUE(eventually([&] {
        const Json before = state();
        std::this_thread::sleep_for(Seconds(1.0));
        return state() == before;
    }));
}

TEST_F(Paths, TwoHundredQuickSwitchesLoseNothing) {
    const auto square = folder().write("square.obj", square_obj);
    const auto wide = folder().write("wide.obj", "v -9 0 0\nv 9 0 0\nv 0 1 0\nf 1 2 3\n");
    start({"cornell", "--spp", "100000"});
    const auto switch_many_times = [&] {
        for (int round = 0; round < 10; ++round) {
            press("--delay 15 F3 m F1 F2 m F3 F1 m F2");
            drop(round % 2 == 0 ? wide : square);
        }
        press("F3");
        wait_for_input();
        wait_for("/scene", "square.obj");
        const int shown = wait_for("/picture/path", "reference")["picture"]["frames_shown"];
        return wait_until([&](const Json& now) { return now["picture"]["frames_shown"] > shown; });
    };
    switch_many_times();
    const long kilobytes = process_figure(viewer().id(), "VmRSS:");
    const Json last = switch_many_times();
    EXPECT_EQ(last["picture"]["error"], "");
    EXPECT_EQ(last["settings"]["mode"], "trace");
    // Leaking even one film for each of the second hundred would take 400 MB.
    EXPECT_LT(process_figure(viewer().id(), "VmRSS:") - kilobytes, 150'000);
}

TEST_F(Paths, ResizingAndHidingInMidRenderKeepThePictureComing) {
    start({"cornell", "--spp", "100000"});
    const unsigned long window = window_id();
    for (const char* size : {"900 500", "1 1", "200 700", "1200 30", "640 480", "361 361"})
        input(fmt::format("windowsize {} {}", window, size));
    wait_for("/picture/width", 1);
    input(
        fmt::format("windowunmap --sync {0} windowmap --sync {0} windowsize {0} 600 200", window));
    wait_for("/picture/width", 240);
    const Json before = wait_for("/picture/height", 200);
    wait_until([&](const Json& now) {
        return now["picture"]["frames_shown"] > before["picture"]["frames_shown"];
    });
}

}  // namespace
}  // namespace triptych::test
