#include <gtest/gtest.h>

#include <random>

#include "render/backend/paths.h"
#include "render/import/import.h"
#include "render/session/navigation/camera_moves.h"
#include "render/session/navigation/picking.h"

namespace triptych::test {
namespace {

TEST(CameraMoves, OrbitsKeepTheirDistanceAndNeverTurnUpsideDown) {
    std::mt19937 engine(1);
    std::uniform_real_distribution angle(-2.0, 2.0);
    for (const UpAxis up : {UpAxis::y, UpAxis::z}) {
        const DVec3 survey(7e6, 500.0, -4e6);
        Camera camera{.eye = survey + DVec3(3, 0, 0), .target = survey, .up = up_vector(up)};
        for (int i = 0; i < 2000; ++i) {
            camera = orbit(camera, up, {angle(engine), angle(engine)});
            ASSERT_EQ(camera.target, survey);
            ASSERT_NEAR(glm::distance(camera.eye, survey), 3.0, 1e-5);
            const CameraView view = camera_view(camera, Scene(), 1, 1);
            ASSERT_NEAR(glm::dot(DVec3(view.right), up_vector(up)), 0.0, 1e-3);
            ASSERT_GT(glm::dot(DVec3(view.up), up_vector(up)), -1e-3);
        }
    }
}

TEST(CameraMoves, ZoomingKeepsThePointUnderTheCursorAndNeverCollapses) {
    for (const bool orthographic : {false, true}) {
        Camera camera{.eye = {1, 2, 9}, .target = {1, 2, 3}, .orthographic = orthographic};
        const DVec3 point(2, 1, 3);
        const DVec2 anchor = *project(camera, point);
        EXPECT_LT(glm::distance(*project(zoom(camera, anchor, 0.3), point), anchor), 1e-6);
        for (int i = 0; i < 1000; ++i) camera = zoom(camera, anchor, 0.5);
        EXPECT_NE(camera.eye, camera.target);
    }
}

TEST(Picking, FindsWhatTheTracerSees) {
    const auto scene = load_scene("showcase").scene;
    Settings settings{.path = Path::cpu, .width = 12, .height = 8, .aov = Aov::depth};
    settings.camera = default_camera(*scene, scene->up, 1.5);
    const FloatImage depth = render_film(scene, settings);
    for (uint32_t y = 0; y < depth.height; ++y) {
        for (uint32_t x = 0; x < depth.width; ++x) {
            const std::optional<Pick> found = pick(*scene, settings, Vec2(x, y) + 0.5f);
            EXPECT_NEAR(found ? glm::distance(found->point, settings.camera.eye) : 0.0,
                        depth.at(x, y).x, 1e-3);
        }
    }
}

}  // namespace
}  // namespace triptych::test
