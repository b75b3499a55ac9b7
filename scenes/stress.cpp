#include <algorithm>
#include <array>

#include "kernels/sampling/hash.h"
#include "scenes/makers.h"
#include "scenes/scene_builder.h"
#include "scenes/shapes.h"

namespace triptych {

Scene make_stress_scene(uint32_t triangles, uint32_t copies) {
    constexpr float spacing = 2.3f;
    constexpr double length_over_girth = 12.0;  // Keeps the triangles about as wide as long.
    const auto sides =
        std::max(3u, static_cast<uint32_t>(std::sqrt(triangles / 2.0 / length_over_girth)));
    const uint32_t segments = std::max(8u, (triangles + sides) / (2 * sides));

    SceneBuilder scene("stress");
    Mesh knot = make_knot(segments, sides, 0.17f);
    knot.name = "knot";
    const uint32_t mesh = scene.add_mesh(std::move(knot));
    const std::array materials{scene.add_material("gold", metal({1.0f, 0.77f, 0.34f}, 0.3f)),
                               scene.add_material("teal", plastic({0.02f, 0.35f, 0.4f}, 0.35f)),
                               scene.add_material("coral", plastic({0.75f, 0.16f, 0.1f}, 0.5f)),
                               scene.add_material("chalk", plastic(Vec3(0.75f), 0.8f))};

    const auto columns = static_cast<uint32_t>(std::ceil(std::sqrt(copies)));
    const float half_field = 0.5f * spacing * static_cast<float>(columns);
    for (uint32_t i = 0; i < copies; ++i) {
        const uint32_t row = i / columns;
        const Vec2 spot = (Vec2(i % columns, row) + 0.5f) * spacing - half_field;
        const uint32_t random = hash(i);
        scene.add_instance(
            mesh, materials[random % materials.size()],
            placed({spot.x, 1.05f, spot.y}, Vec3(1.0f), 360.0f * to_unit_float(random)));
    }
    const float half_floor = half_field + 1.0f;
    scene.add(
        "floor",
        make_quad({-half_floor, 0, -half_floor}, {0, 0, 2 * half_floor}, {2 * half_floor, 0, 0}),
        plastic(Vec3(0.5f), 0.7f));
    return scene.finish();
}

}  // namespace triptych
