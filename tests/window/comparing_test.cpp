#include <fstream>

#include "render/backend/paths.h"
#include "tests/window/window_test.h"

namespace triptych::test {
namespace {

using Comparing = WindowTest;
using Benchmark = WindowTest;

TEST_F(Comparing, TwoTracersAgreeAndTheRasteriserDoesNot) {
    start({"cornell", "--spp", "4", "--bounces", "6", "--size", "160x600", "--fov", "90"});
    settle();
    press("c");
    wait_for("/comparison/picture/settled", true);
    EXPECT_EQ(settle()["comparison"]["agrees"], true);
    input("mousemove 80 100 mousedown 1 mousemove 40 100 mouseup 1");
    wait_for("/comparison/wipe", 0.25);

    const ByteImage wiped = display().capture(160, 600);
    click("Error map");
    wait_until([&](const Json&) { return display().capture(160, 600).pixels != wiped.pixels; });
    click("Right mode: Rasterise");
    wait_for("/comparison/picture/mode", "raster");
    EXPECT_EQ(settle()["comparison"]["agrees"], false);
    press("c");
    wait_for("/comparison", nullptr);
}

TEST_F(Comparing, AClickListsThePixelsPath) {
    start({"cornell", "--fov", "10"});
    click("Tab: Compare");
    wait_until([](const Json& now) { return now["controls"].contains("Path of a pixel"); });
    click_at(160, 400);
    const Json path =
        wait_until([](const Json& now) { return !now["pixel_path"].empty(); })["pixel_path"];
    EXPECT_NE(path.front(), "");
    EXPECT_LE(path.size(), 3u) << "two bounces, and where the second leads";
}

TEST_F(Benchmark, ItCanBeCancelledAndRunToItsEnd) {
    start({"cornell", "--size", "48x900", "--threads", "2"});
    press("b");
    wait_for("/benchmarking", true);
    press("Escape");
    wait_for("/benchmarking", false);
    EXPECT_FALSE(settle()["controls"].contains("Save as JSON and CSV"));

    click("Run the benchmark");
    click("Save as JSON and CSV");
    wait_for_notice("cornell-bench-0001.json");
    const Json report = Json::parse(std::ifstream(file("cornell-bench-0001.json")));
    const bool has_gpu = probe_path(Path::gpu).available;
    EXPECT_EQ(report["runs"].size(), has_gpu ? 6u : 4u);
    EXPECT_EQ(report["presenting"].empty(), !has_gpu);
    for (const Json& run : report["runs"]) EXPECT_EQ(run["agrees"], true) << run.dump();
}

}  // namespace
}  // namespace triptych::test
