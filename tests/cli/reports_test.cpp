#include "render/backend/paths.h"
#include "render/image/image_file.h"
#include "render/session/json.h"
#include "tests/cli/cli_test.h"

namespace triptych::test {
namespace {

using testing::HasSubstr;
using Reports = CliTest;

TEST_F(Reports, InfoGivesCountsAndBounds) {
    const Json info = Json::parse(succeed("info square.obj --json --strict"));
    EXPECT_EQ(info["triangles"], 2);
    EXPECT_EQ(info["points"], 0);
    EXPECT_EQ(info["bounds"]["min"], Json::array({-1, -1, -5}));
    EXPECT_EQ(info["bounds"]["max"], Json::array({1, 1, -5}));
    EXPECT_EQ(info["warnings"], Json::array());
    EXPECT_THAT(succeed("info square.obj"), testing::ContainsRegex("Triangles +2\n"));
    fail("info missing.obj", 1, "missing.obj");
    fail("info", 2, "SCENE");
}

TEST_F(Reports, WarningsFailOnlyAStrictInfoAndStayText) {
    folder.write("a.obj", "mtllib lost\x1b[2J\xff.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const std::string text = succeed("info a.obj");
    EXPECT_THAT(text, HasSubstr("lost"));
    EXPECT_THAT(text, testing::Not(HasSubstr("\x1b")));
    const Outcome strict = run("info a.obj --strict --json");
    EXPECT_EQ(strict.status, 3);
    EXPECT_THAT(Json::parse(strict.out)["warnings"].dump(), HasSubstr("lost"));
}

TEST_F(Reports, DiffMeasuresAndJudges) {
    FloatImage picture(4, 4, Vec4(1.0f));
    write_image(file("a.exr"), picture);
    picture.at(1, 2) = Vec4(3, 3, 3, 1);
    write_image(file("b.pfm"), picture);
    write_image(file("small.exr"), FloatImage(2, 2));

    EXPECT_EQ(Json::parse(succeed("diff a.exr b.pfm --json -o map.exr"))["rmse"], 0.5);
    EXPECT_EQ(read_linear_image(file("map.exr")).at(1, 2), Vec4(2, 2, 2, 1));
    EXPECT_THAT(succeed("diff a.exr a.exr --max-rmse 0"), HasSubstr("identical"));
    EXPECT_EQ(run("diff a.exr b.pfm --max-rmse 0.49 -o map.png").status, 3);
    EXPECT_EQ(read_byte_image(file("map.png")).at(0, 0), Rgba8(0, 0, 0, 255));
    fail("diff a.exr small.exr", 1, "4x4 and 2x2");
    fail("diff a.exr missing.exr", 1, "missing.exr");
}

TEST_F(Reports, DevicesListsEveryPath) {
    const std::string text = succeed("devices");
    for (const Path path : {Path::gpu, Path::cpu, Path::reference})
        EXPECT_THAT(text, HasSubstr(probe_path(path).description));
}

TEST_F(Reports, BenchTimesEachPathAndChecksItsPicture) {
    const Json report =
        Json::parse(succeed("bench cornell --size 32x32 --threads 1 --time 0.05 --json"));
    ASSERT_EQ(report["runs"].size(), probe_path(Path::gpu).available ? 6u : 4u);
    for (const Json& run : report["runs"]) {
        EXPECT_EQ(run["agrees"], true) << run.dump();
        EXPECT_GT(run["speed_up"], 0.0);
        EXPECT_GE(run["p95_ms"], run["median_ms"]);
        EXPECT_NE(run["hardware"], "");
    }
}

TEST_F(Reports, BenchCsvHasTheSameColumnsInEveryRow) {
    folder.write("=a,b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    std::istringstream rows(
        succeed("bench =a,b.obj --size 8x8 --path cpu --mode trace --time 0.01 --csv"));
    std::vector<int> separators;
    for (std::string row; std::getline(rows, row);) {
        bool quoted = false;
        separators.push_back(0);
        for (const char letter : row) {
            quoted = quoted != (letter == '"');
            separators.back() += letter == ',' && !quoted;
        }
        EXPECT_THAT(row, testing::Not(HasSubstr("\"=")));
    }
    ASSERT_GT(separators.size(), 2u);
    EXPECT_THAT(separators, testing::Each(separators.front()));
}

TEST_F(Reports, HelpGoesToStdout) {
    for (const std::string command : {"render", "bench", "info", "diff", "devices"}) {
        EXPECT_THAT(succeed("--help"), HasSubstr(command));
        EXPECT_THAT(succeed(command + " --help"), HasSubstr("triptych " + command));
    }
    EXPECT_THAT(succeed("--version"), HasSubstr(TRIPTYCH_VERSION));
}

}  // namespace
}  // namespace triptych::test
