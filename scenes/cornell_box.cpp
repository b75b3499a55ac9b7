#include "scenes/makers.h"
#include "scenes/scene_builder.h"
#include "scenes/shapes.h"

namespace triptych {

Scene make_cornell_box() {
    const Material white = lambertian({0.73f, 0.71f, 0.68f});
    const Vec3 x(2, 0, 0), y(0, 2, 0), z(0, 0, 2);
    const Vec3 corner(-1, 0, -1);

    SceneBuilder scene("cornell");
    scene.add("floor", make_quad(corner, z, x), white);
    scene.add("ceiling", make_quad(corner + y, x, z), white);
    scene.add("back wall", make_quad(corner, x, y), white);
    scene.add("left wall", make_quad(corner, y, z), lambertian({0.63f, 0.065f, 0.05f}));
    scene.add("right wall", make_quad(corner + x, z, y), lambertian({0.14f, 0.45f, 0.09f}));
    scene.add("lamp", make_quad({-0.24f, 1.98f, -0.2f}, {0.48f, 0, 0}, {0, 0, 0.4f}),
              lambertian(Vec3(0.78f), {19.0f, 15.0f, 9.0f}));

    const Mesh block = make_box({-0.3f, 0.0f, -0.3f}, {0.3f, 0.6f, 0.3f});
    scene.add("short block", block, white, placed({0.33f, 0, 0.37f}, Vec3(1.0f), -17.0f));
    scene.add("tall block", block, white, placed({-0.34f, 0, -0.29f}, {1, 2, 1}, 18.0f));
    scene.add_camera({.eye = {0, 1, 3.9}, .target = {0, 1, 0}, .fov_degrees = 38.0});
    return scene.finish();
}

}  // namespace triptych
