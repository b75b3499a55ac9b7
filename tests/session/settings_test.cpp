#include <gmock/gmock.h>

#include <random>

#include "render/scene/scene.h"
#include "render/session/export/saved_view.h"
#include "tests/support/test_files.h"

namespace triptych::test {
namespace {

/// Every member differs from its default, and the numbers need all their digits.
Settings unusual_settings(uint32_t seed) {
    std::mt19937 engine(seed);
    const auto real = [&](double limit) {
        return std::uniform_real_distribution(0.01, limit)(engine);
    };
    const auto single = [&](double limit) { return static_cast<float>(real(limit)); };
    const auto point = [&] { return DVec3(real(7e6), -real(1e-1), real(9.0)); };
    return {
        Path::reference,
        Mode::raster,
        17,
        19,
        23,
        29,
        31,
        seed,
        3,
        {point(), point(), point(), real(170), true, real(1)},
        UpAxis::z,
        {EnvironmentKind::uniform, {single(9), single(9), single(9)}, {}, single(90), single(360)},
        single(9),
        single(360),
        true,
        Aov::meshlet,
        true,
        {"walk", real(9), "red"},
        {false, false, true, false},
        {ToneMap::agx, single(9), false}};
}

TEST(SettingFields, ASavedViewGivesEverySettingBackExactly) {
    const TemporaryFolder folder;
    for (uint32_t seed = 1; seed <= 20; ++seed) {
        const Settings settings = seed == 1 ? Settings() : unusual_settings(seed);
        write_view({"cornell", describe(settings)}, folder.path() / "view.json");
        const SavedView view = read_view(folder.path() / "view.json");
        EXPECT_EQ(view.scene, "cornell");
        EXPECT_TRUE(choose_settings(Scene(), view.choices) == settings) << seed;
    }
}

TEST(SettingFields, TheSceneSuppliesWhatWasNotChosen) {
    const Camera rolled{.eye = {1, 2, 3}, .up = {1, 1, 0}, .fov_degrees = 20};
    const Scene scene{.cameras = {{"rolled", rolled}, {"0", {}}}, .up = UpAxis::z};
    EXPECT_EQ(choose_settings(scene, {}).up, UpAxis::z);
    EXPECT_EQ(choose_settings(scene, {}).camera, rolled);
    EXPECT_EQ(choose_settings(scene, {{"camera", "0"}}).camera, Camera()) << "names come first";
    EXPECT_EQ(choose_settings(scene, {{"camera", "rolled"}, {"fov", "30"}}).camera.eye, rolled.eye);
    const Camera placed = choose_settings(scene, {{"eye", "5,0,0"}, {"target", "0,0,0"}}).camera;
    EXPECT_EQ(placed, (Camera{.eye = {5, 0, 0}, .up = {0, 0, 1}}));
}

TEST(SettingFields, LaterChoicesAreNotUndoneByASavedView) {
    const Scene scene{.cameras = {{"a", {.eye = {1, 2, 3}}}}};
    const Settings settings =
        choose_settings(scene, overlay(describe(Settings()), {{"camera", "a"}, {"exposure", "1"}}));
    EXPECT_EQ(settings.camera, scene.cameras[0].camera);
    EXPECT_FALSE(settings.display.auto_exposure);
}

TEST(SavedViews, MoveWithTheirFiles) {
    const TemporaryFolder folder;
    const auto scene = folder.write("old/models/a.obj", "");
    const auto map = folder.write("old/sky.hdr", "");
    write_view({scene, {{"env", map.string()}}}, folder.write("old/views/a.json", ""));
    std::filesystem::rename(folder.path() / "old", folder.path() / "new");
    const SavedView view = read_view(folder.path() / "new/views/a.json");
    EXPECT_TRUE(std::filesystem::equivalent(view.scene, folder.path() / "new/models/a.obj"));
    EXPECT_TRUE(std::filesystem::equivalent(view.choices.at("env"), folder.path() / "new/sky.hdr"));
}

}  // namespace
}  // namespace triptych::test
