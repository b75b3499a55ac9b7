#include <csignal>

#include "render/backend/paths.h"
#include "render/core/files.h"
#include "render/image/image_file.h"
#include "tests/cli/cli_test.h"

namespace triptych::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Render : public CliTest {
protected:
    FloatImage rendered(const std::string& words, const std::string& name = "out.exr") const {
        EXPECT_EQ(succeed("render " + words + " -o " + name), "") << "stdout is for results";
        return read_linear_image(file(name));
    }
};

TEST_F(Render, CountsTexelsThatAreNotFinite) {
    FloatImage map(4, 2, Vec4(1.0f));
    map.at(0, 0).x = NAN;
    map.at(1, 1).z = infinity;
    write_image(file("map.pfm"), map);
    folder.write("a.mtl", "newmtl m\nmap_Kd map.pfm\n");
    folder.write("a.obj",
                 "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    EXPECT_THAT(succeed("info a.obj"), HasSubstr("NaN or infinite: 2"));
    EXPECT_THAT(run("render square.obj --size 4x4 --spp 1 --env map.pfm -o a.png").err,
                HasSubstr("NaN or infinite: 2"));
}

TEST_F(Render, SixteenBitsAreExposedAsEightAre) {
    const std::string dim = "cornell --size 32x32 --spp 4 --eye 0,3,9 --target 0,1,0";
    const FloatImage eight = rendered(dim, "8.png");
    const FloatImage sixteen = rendered(dim + " --16-bit", "16.png");
    for (size_t i = 0; i < eight.pixels.size(); ++i)
        ASSERT_NEAR(eight.pixels[i].y, sixteen.pixels[i].y, 0.01f);
}

TEST_F(Render, WritesEveryFormat) {
    for (const char* name : {"a.png", "a.jpg", "a.exr", "a.pfm", "A.PNG"}) {
        const FloatImage picture = rendered("cornell --size 24x16 --spp 2", name);
        EXPECT_EQ(picture.width, 24u);
        EXPECT_EQ(picture.height, 16u);
        EXPECT_GT(picture.at(12, 8).x, 0.0f) << name;
    }
}

TEST_F(Render, TheCameraIsInTheFilesCoordinatesWhichMayBeNegative) {
    for (const std::string mode : {"trace", "raster"}) {
        const FloatImage depth = rendered(
            "square.obj --eye -.5,0,-2 --target -0.5,0,-5 --fov 90 --size 9x9 --aov depth --mode " +
            mode);
        EXPECT_NEAR(depth.at(4, 4).x, 3.0f, 1e-4f) << mode;
        EXPECT_GT(depth.at(6, 4).x, 3.0f) << "the square reaches 1.5 to the right";
        EXPECT_EQ(depth.at(2, 4).x, 0.0f) << "but only 0.5 to the left";
    }
}

TEST_F(Render, AnEnvironmentOrAnExposureIsShownAsGiven) {
    const std::string away =
        "square.obj --eye 0,0,0 --target 0,0,1 --size 4x4 --spp 1 --tonemap linear ";
    EXPECT_EQ(rendered(away + "--env 0.5,2,0").at(0, 0), Vec4(0.5f, 2.0f, 0.0f, 1.0f));
    EXPECT_NEAR(rendered(away + "--env .002,.002,.002", "a.png").at(0, 0).x, 0.002f, 2e-4f);
    EXPECT_NEAR(rendered(away + "--env .1,.1,.1 --exposure -1", "a.png").at(0, 0).x, 0.05f, 1e-3f);
    EXPECT_NEAR(rendered(away + "--env .3,.3,.3 --16-bit", "a.png").at(0, 0).x, 0.3f, 3e-5f);
    EXPECT_EQ(rendered(away + "--transparent").at(0, 0), Vec4(0.0f));
}

TEST_F(Render, TheSeedDecidesThePictureAndTheThreadCountDoesNot) {
    const std::string job = "cornell --path cpu --size 32x32 --spp 4 ";
    const FloatImage first = rendered(job + "--seed 3 --threads 1");
    EXPECT_TRUE(rendered(job + "--seed 3 --threads 2").pixels == first.pixels);
    EXPECT_FALSE(rendered(job + "--seed 4").pixels == first.pixels);
}

TEST_F(Render, APictureRepeatsItselfEvenIfTheClockStoppedIt) {
    std::filesystem::create_directories(file("maps"));
    std::filesystem::create_directories(file("shots"));
    write_image(file("maps/light.exr"), FloatImage(8, 4, Vec4(1, 2, 3, 1)));
    for (const std::string name : {"shots/a.png", "shots/a.exr"}) {
        const FloatImage first =
            rendered(square.string() + " --size 40x30 --time 0.2 --seed 5 --eye 0.1,0.7,-1 --env " +
                         file("maps/light.exr").string(),
                     name);
        for (const auto& [key, text] : read_image_metadata(file(name)))
            EXPECT_THAT(text, Not(HasSubstr(folder.path().filename().string())));
        EXPECT_TRUE(rendered("--view " + name, "b" + extension_of(name)).pixels == first.pixels);
    }
    EXPECT_EQ(rendered("--view shots/a.png --size 8x6 --spp 1").width, 8u);
}

TEST_F(Render, WrongUsageIsRefusedBeforeAnyWork) {
    for (const char* option :
         {"--spp 0", "--spp -1", "--spp 1.5", "--size 10", "--size 0x4", "--size 20000x4",
          "--eye 1,2", "--eye 1,2,nan", "--fov 180", "--path fast", "--mode x", "--time 0",
          "--env 1,2", "--env -1,0,0", "--aov meshlet", "--layers", "--nonsense"}) {
        const std::string words = option;
        fail("render missing.obj -o a.png " + words, 2, words.substr(0, words.find(' ')));
    }
    fail("render cornell", 2, "--output");
    fail("render cornell -o a.gif", 2, "a.gif");
    fail("render cornell -o a.png --eye 1,1,1 --target 1,1,1", 2, "same point");
}

TEST_F(Render, AFailureNamesTheFileAndKeepsTheOldOutput) {
    folder.write("out.png", "precious");
    folder.write("damaged.glb", "glTF\x02");
    folder.write("newer.json", R"({"format": "triptych-view", "version": 99, "settings": {}})");
    fail("render missing.obj -o out.png", 1, "missing.obj");
    fail("render damaged.glb -o out.png", 1, "damaged.glb");
    fail("render cornell --env missing.hdr -o out.png", 1, "missing.hdr");
    fail("render cornell --camera 5 -o out.png", 1, "no camera '5'");
    fail("render --view newer.json -o out.png", 1, "newer");
    fail("render cornell -o nowhere/out.png", 1, "nowhere/out.png");
    EXPECT_EQ(read_file(file("out.png")).view(), "precious");
}

TEST_F(Render, WithoutAGpuAutoSaysWhyAndANamedPathFails) {
    const PathStatus gpu = probe_path(Path::gpu);
    if (gpu.available) GTEST_SKIP() << "needs a machine without a GPU";
    fail("render cornell --path gpu -o a.png", 1, gpu.description);
    EXPECT_THAT(run("render cornell --size 4x4 -o a.png").err, HasSubstr(gpu.description));
}

TEST_F(Render, LongWorkShowsProgressAndCanBeInterrupted) {
    Process render = start("render cornell --path cpu --threads 1 --spp 1000000 -o out.png");
    ASSERT_TRUE(eventually([&] { return render.err().find("rendering [") != std::string::npos; }));
    render.send(SIGINT);
    EXPECT_EQ(render.wait().status, 130);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Render, TheProgramNeedsNoWindowLibraries) {
    const Outcome libraries = Process({"ldd", triptych_program()}, ".").wait();
    ASSERT_THAT(libraries.out, HasSubstr("libtriptych"));
    for (const char* name : {"libGL", "libX11", "libglfw", "libimgui"})
        EXPECT_THAT(libraries.out, Not(HasSubstr(name)));
    fail("square.obj", 1, "no display");
}

}  // namespace
}  // namespace triptych::test
