// Awkward files, from loading to the picture, in both modes.

#include "render/backend/paths.h"
#include "render/session/export/still.h"
#include "tests/import/gltf_builder.h"

namespace triptych::test {
namespace {

constexpr uint32_t side = 48;

/// A ball of 80 triangles with the normals of a true sphere, and a floor under it if asked for.
std::string ball_file(double scale = 1.0, DVec3 shift = DVec3(0.0), bool on_floor = false) {
    constexpr int around = 8;
    constexpr int rings = 5;
    std::string text;
    const auto add_vertex = [&](DVec3 p, DVec3 n) {
        p = p * scale + shift;
        text += fmt::format("v {} {} {}\nvn {} {} {}\n", p.x, p.y, p.z, n.x, n.y, n.z);
    };
    for (int i = 0; i < around * (rings + 1); ++i) {
        const int ring = i / around;
        const double down = std::numbers::pi * ring / rings;
        const double turn = 2 * std::numbers::pi * (i % around) / around;
        const DVec3 p(std::sin(down) * std::sin(turn), std::cos(down),
                      std::sin(down) * std::cos(turn));
        add_vertex(p, p);
    }
    for (int i = 0; i < around * rings; ++i) {
        const int next = i - i % around + (i + 1) % around;
        text += fmt::format("f {0}//{0} {1}//{1} {2}//{2} {3}//{3}\n", i + 1, i + around + 1,
                            next + around + 1, next + 1);
    }
    if (!on_floor) return text;
    for (const DVec3 p : {DVec3(-3, -1, 3), {3, -1, 3}, {3, -1, -3}, {-3, -1, -3}})
        add_vertex(p, {0, 1, 0});
    return text + "f -4//-4 -3//-3 -2//-2 -1//-1\n";
}

double mean_of(const FloatImage& image) {
    double sum = 0.0;
    for (const Vec4 pixel : image.pixels) sum += average(Vec3(pixel));
    return sum / image.pixels.size();
}

/// The mean absolute difference, as a share of the mean.
double difference(const FloatImage& a, const FloatImage& b) {
    FloatImage distances = a;
    for (size_t i = 0; i < a.pixels.size(); ++i)
        distances.pixels[i] = glm::abs(a.pixels[i] - b.pixels[i]);
    return mean_of(distances) / mean_of(a);
}

class Rendering : public ImportTest, public testing::WithParamInterface<Mode> {
protected:
    Rendering() {
        settings.camera.eye = {0.0, 0.0, 4.0};
        settings.environment.kind = EnvironmentKind::sky;
    }

    FloatImage render(const LoadedScene& loaded) const {
        return render_film(loaded.scene, settings);
    }

    /// A black map with a sun of `radiance` in `rows` rows at the top.
    void use_overhead_sun(float radiance, uint32_t rows) {
        FloatImage map(256, 128, Vec4(0, 0, 0, 1));
        std::fill_n(map.pixels.begin(), rows * map.width, Vec4(Vec3(radiance), 1.0f));
        map.at(7, 40) = Vec4(NAN);
        map.at(9, 40) = Vec4(infinity);
        settings.environment = {.kind = EnvironmentKind::file, .file = folder.path() / "sun.exr"};
        write_image(settings.environment.file, map);
    }

    Settings settings{
        .path = Path::cpu, .mode = GetParam(), .width = side, .height = side, .samples = 16};
};

TEST_P(Rendering, ScaleAndSurveyCoordinatesDoNotChangeThePicture) {
    const auto picture = [&](double scale, DVec3 shift) {
        settings.camera.eye = DVec3(1, 2, 5) * scale + shift;
        settings.camera.target = shift;
        return render(load("a.obj", ball_file(scale, shift, true)));
    };
    const FloatImage usual = picture(1.0, DVec3(0.0));
    EXPECT_LT(difference(usual, picture(1e-4, DVec3(0.0))), 0.005);
    EXPECT_LT(difference(usual, picture(1e4, DVec3(0.0))), 0.005);
    EXPECT_LT(difference(usual, picture(1.0, {500000.3, 120.0, 7000000.7})), 0.005);
}

TEST_P(Rendering, OneSwitchTurnsTheEnvironmentForAZUpModel) {
    folder.write("a.mtl", "newmtl m\nKd 0.5 0.5 0.5\n");
    const LoadedScene facing_z =
        load("a.obj", "mtllib a.mtl\nusemtl m\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n");
    use_overhead_sun(100.0f, 4);
    const double grazed = mean_of(render(facing_z));
    settings.up = UpAxis::z;
    EXPECT_GT(mean_of(render(facing_z)), 20 * grazed);
}

TEST_P(Rendering, AMirroredNodeIsRightSideOut) {
    GltfBuilder file;
    file.floats("VEC3", {-1, -1, 0, 1, -1, 0, 0, 1, 0});
    file.floats("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1});
    const auto picture = [&](const char* scale) {
        return render(load(
            "a.glb",
            file.glb(one_primitive(R"("attributes":{"POSITION":1,"NORMAL":2},"material":0)") +
                     R"(,"materials":[{"emissiveFactor":[1,0,0]}],"nodes":[{"mesh":0,"scale":)" +
                     scale + "}]")));
    };
    settings.environment.kind = EnvironmentKind::none;
    const FloatImage plain = picture("[1,1,1]");
    EXPECT_GE(plain.at(side / 2, side / 2).x, 0.999f);
    EXPECT_LT(difference(plain, picture("[-1,1,1]")), 0.005);
    EXPECT_EQ(mean_of(picture("[1,1,-1]")), 0.0);
}

TEST_P(Rendering, ASunBeyondHalfFloatsLightsAFloorAndBadTexelsDoNot) {
    folder.write("a.mtl", "newmtl m\nKd 0.5 0.5 0.5\n");
    const LoadedScene floor =
        load("a.obj",
             "mtllib a.mtl\nusemtl m\nv -9 0 9\nv 9 0 9\nv 0 0 -9\nv nan 0 0\nf 1 2 3\nf 1 2 4\n");
    use_overhead_sun(1e6f, 4);
    settings.camera.eye = {0.0, 3.0, 1.0};
    const double expected = 0.5 * 1e6 * square(std::sin(std::numbers::pi * 4 / 128));
    const FloatImage picture = render(floor);
    // Without importance sampling, most pixels would be
    // black: a bounce finds this sun once in a hundred.
    EXPECT_NEAR(mean_of(picture), expected, 0.02 * expected);
    for (const Vec4 pixel : picture.pixels) ASSERT_NEAR(pixel.y, expected, 0.5 * expected);
}

TEST_P(Rendering, AConvexObjectInUniformLightShowsItsAlbedo) {
    settings.environment.kind = EnvironmentKind::uniform;
    settings.camera.fov_degrees = 10.0;
    for (const double albedo : {0.5, 1.0}) {
        folder.write("a.mtl", fmt::format("newmtl m\nKd {0} {0} {0}\n", albedo));
        EXPECT_NEAR(mean_of(render(load("a.obj", "mtllib a.mtl\nusemtl m\n" + ball_file()))),
                    albedo, 0.02 * albedo);
    }
}

TEST_P(Rendering, ALowPolygonBallHasNoBlackRim) {
    folder.write("a.mtl", "newmtl m\nKd 1 1 1\nPm 1\nPr 0.1\n");
    settings.environment.kind = EnvironmentKind::uniform;
    for (const Vec4 pixel :
         render(load("a.obj", "mtllib a.mtl\nusemtl m\n" + ball_file())).pixels) {
        ASSERT_GT(pixel.y, 0.7f);
    }
}

TEST_P(Rendering, ALowPolygonBallHasASmoothShadowLine) {
    folder.write("a.mtl", "newmtl m\nKd 1 1 1\n");
    Scene scene = *load("a.obj", "mtllib a.mtl\nusemtl m\n" + ball_file()).scene;
    const Vec3 to_light = glm::normalize(Vec3(1.0f, 0.5f, 0.3f));
    scene.lights.push_back(
        {.kind = LightKind::directional, .direction = -to_light, .intensity = Vec3(pi)});
    const auto lit = std::make_shared<Scene>(scene);
    settings.environment.kind = EnvironmentKind::none;
    settings.bounces = 1;
    settings.raster.ambient_occlusion = false;  // Direct light only, in both modes.
    const FloatImage picture = render_film(lit, settings);
    settings.aov = Aov::normal;
    const FloatImage normals = render_film(lit, settings);

    // Facets that turn from the light would go black while their normals still face it.
    int checked = 0;
    for (size_t i = 0; i < picture.pixels.size(); ++i) {
        const Vec3 normal(normals.pixels[i]);
        const float cosine = glm::dot(normal, to_light);
        if (normal.z < 0.6f || cosine < 0.1f) continue;
        EXPECT_NEAR(picture.pixels[i].y, cosine, 0.07f) << "at pixel " << i;
        ++checked;
    }
    EXPECT_GT(checked, 100);
}

TEST_P(Rendering, PhysicalLightsAndUnlitMetalAreWellExposedByDefault) {
    GltfBuilder file;
    file.floats("VEC3", {-9, -9, 0, 9, -9, 0, 0, 9, 0});
    const std::string mesh = one_primitive(R"("attributes":{"POSITION":1},"material":0)");
    const auto lit_by = [&](const std::string& light) {
        return mesh +
               R"(,"materials":[{"pbrMetallicRoughness":{"metallicFactor":0,"baseColorFactor":[0.5,0.5,0.5,1]}}],
            "nodes":[{"mesh":0,"children":[1]},{"translation":[0,0,3],"extensions":{"KHR_lights_punctual":{"light":0}}}],
            "extensions":{"KHR_lights_punctual":{"lights":[)" +
               light + "]}}";
    };
    settings.environment = {};
    for (const std::string& members :
         {lit_by(R"({"type":"directional","intensity":100000})"),
          lit_by(R"({"type":"point","intensity":54351})"),
          lit_by(R"({"type":"point","intensity":0.05})"),
          mesh + R"(,"materials":[{"pbrMetallicRoughness":{"roughnessFactor":0.2}}])"}) {
        Progress progress;
        render_still({.scene = load("a.glb", file.glb(members)).scene,
                      .settings = settings,
                      .file = folder.path() / "a.png"},
                     progress);
        const int shown = read_byte_image(folder.path() / "a.png").at(side / 2, side / 2).y;
        EXPECT_THAT(shown, AllOf(testing::Gt(50), testing::Lt(245))) << members;
    }
}

INSTANTIATE_TEST_SUITE_P(, Rendering, testing::Values(Mode::trace, Mode::raster),
                         [](const auto& test) {
                             return test.param == Mode::trace ? "trace" : "raster";
                         });

}  // namespace
}  // namespace triptych::test
