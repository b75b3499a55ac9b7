#include <array>

#include "kernels/core/color.h"
#include "kernels/sampling/hash.h"
#include "scenes/makers.h"
#include "scenes/scene_builder.h"
#include "scenes/shapes.h"

namespace triptych {
namespace {

/// Smooth noise in [0, 1] that repeats every `period` cells.
float value_noise(Vec2 uv, glm::uvec2 period, uint32_t seed) {
    const Vec2 position = glm::fract(uv) * Vec2(period);
    const glm::uvec2 cell(position);
    const Vec2 t = glm::smoothstep(0.0f, 1.0f, position - Vec2(cell));
    const auto corner = [&](uint32_t dx, uint32_t dy) {
        return to_unit_float(
            hash(seed + (cell.x + dx) % period.x * 7919u, (cell.y + dy) % period.y));
    };
    return glm::mix(glm::mix(corner(0, 0), corner(1, 0), t.x),
                    glm::mix(corner(0, 1), corner(1, 1), t.x), t.y);
}

/// `color(uv)` is already sRGB encoded.
template <class Color>
ByteImage paint(uint32_t side, Color color) {
    ByteImage image(side, side);
    for (uint32_t y = 0; y < side; ++y) {
        for (uint32_t x = 0; x < side; ++x) {
            const Vec3 value = color((Vec2(x, y) + 0.5f) / static_cast<float>(side));
            image.at(x, y) = {to_unorm8(value.x), to_unorm8(value.y), to_unorm8(value.z), 255};
        }
    }
    return image;
}

Vec3 walnut_planks(Vec2 uv) {
    constexpr float planks = 6.0f;
    const auto plank = static_cast<uint32_t>(uv.y * planks);
    const float figure = value_noise(uv, {3, 14}, plank);
    const float rings = glm::fract(uv.y * 50.0f + figure * 6.0f);
    const float pores = value_noise(uv, {40, 480}, 11);
    const float tone = 0.3f * to_unit_float(hash(plank + 3)) + 0.3f * std::sqrt(rings) +
                       0.25f * pores + 0.15f * figure;
    const float seam =
        glm::smoothstep(0.0f, 0.016f, 0.5f - std::abs(glm::fract(uv.y * planks) - 0.5f));
    return glm::mix(Vec3(0.27f, 0.16f, 0.10f), Vec3(0.62f, 0.44f, 0.28f), tone) *
           (0.4f + 0.6f * seam);
}

Vec3 cobalt_glaze(Vec2 uv) {
    const float wave = 0.012f * std::sin(2.0f * pi * 12.0f * uv.x);
    const float bands = std::abs(glm::fract((uv.y + wave) * 16.0f) - 0.5f);
    const float in_frieze = glm::step(0.25f, uv.y) * glm::step(uv.y, 0.75f);
    const float ink = 1.0f - in_frieze * glm::smoothstep(0.17f, 0.2f, bands);
    return glm::mix(Vec3(0.93f, 0.92f, 0.87f), Vec3(0.07f, 0.16f, 0.47f), ink);
}

/// Chaikin's corner cutting, which tends to a quadratic spline through the two ends.
std::vector<Vec2> rounded(std::vector<Vec2> points) {
    for (int pass = 0; pass < 4; ++pass) {
        std::vector<Vec2> cut{points.front()};
        for (size_t i = 0; i + 1 < points.size(); ++i) {
            cut.push_back(glm::mix(points[i], points[i + 1], 0.25f));
            cut.push_back(glm::mix(points[i], points[i + 1], 0.75f));
        }
        cut.push_back(points.back());
        points = std::move(cut);
    }
    return points;
}

Mesh make_vase() {
    return make_lathe(rounded({{0, 0},
                               {0.3f, 0},
                               {0.33f, 0.03f},
                               {0.42f, 0.3f},
                               {0.6f, 0.7f},
                               {0.62f, 1.1f},
                               {0.42f, 1.42f},
                               {0.16f, 1.6f},
                               {0.17f, 1.9f},
                               {0.3f, 2.05f},
                               {0.24f, 2.07f},
                               {0.12f, 1.9f},
                               {0, 1.7f}}),
                      96);
}

Mesh make_goblet() {
    return make_lathe(rounded({{0, 0.002f},
                               {0.3f, 0.002f},
                               {0.36f, 0.002f},
                               {0.36f, 0.03f},
                               {0.1f, 0.05f},
                               {0.035f, 0.15f},
                               {0.035f, 0.6f},
                               {0.1f, 0.7f},
                               {0.42f, 0.85f},
                               {0.44f, 1.25f},
                               {0.33f, 1.6f},
                               {0.32f, 1.63f},
                               {0.305f, 1.6f},
                               {0.42f, 1.24f},
                               {0.39f, 0.88f},
                               {0.1f, 0.76f},
                               {0, 0.76f}}),
                      96);
}

Mesh make_plinth(float radius, float height) {
    constexpr float bevel = 0.02f;
    const std::array<Vec2, 7> profile{{{0, 0},
                                       {radius - bevel, 0},
                                       {radius, bevel},
                                       {radius, height - bevel},
                                       {radius - 0.3f * bevel, height - 0.3f * bevel},
                                       {radius - bevel, height},
                                       {0, height}}};
    return make_lathe(profile, 96);
}

void add_room(SceneBuilder& scene) {
    Material wood = plastic(Vec3(1.0f), 0.33f);
    TextureBinding& planks = wood.map(TextureSlot::base_color);
    planks = scene.add_texture(paint(1024, walnut_planks), {.srgb = true});
    planks.uv_transform = {3, 0, 0, 2, 0, 0};
    scene.add("table", make_quad({-8, 0, 6.5f}, {16, 0, 0}, {0, 0, -9}), wood);

    const auto fluting = [](Vec2 uv) {
        return Vec3(16.0f * uv.x - 8.0f, 4.5f * uv.y,
                    -2.4f - 0.07f * std::abs(std::sin(pi * 50.0f * uv.x)));
    };
    scene.add("wall", make_surface(800, 1, fluting), plastic({0.07f, 0.13f, 0.15f}, 0.65f));

    const auto lamp = [&](const char* name, Vec3 corner, Vec3 first, Vec3 second, Vec3 radiance) {
        Material material = lambertian(Vec3(0.0f), radiance);
        material.culls_back_faces = true;  // So that it never hides the table from an orbit.
        scene.add(name, make_quad(corner, first, second), material);
    };
    lamp("key light", {-6.0f, 2.2f, 0.2f}, {1.4f, 2.4f, 0}, {0.6f, 0, 3.0f}, {13.0f, 11.4f, 9.4f});
    lamp("fill light", {6.0f, 0.8f, 1.0f}, {-0.8f, 0, 3.0f}, {-0.5f, 2.8f, 0}, {1.7f, 2.1f, 2.8f});
    lamp("top light", {-2.5f, 5.2f, -1.2f}, {5.0f, 0, 0}, {0, 0, 0.9f}, Vec3(5.0f));
    lamp("front light", {-3.0f, 2.6f, 8.0f}, {0, 2.0f, -1.0f}, {6.0f, 0, 0}, Vec3(1.3f));
}

void add_still_life(SceneBuilder& scene) {
    scene.add("plinth", make_plinth(0.8f, 0.22f), plastic({0.72f, 0.7f, 0.66f}, 0.45f),
              placed({0, 0, -0.5f}));
    scene.add("gold knot", make_knot(512, 40, 0.17f), metal({1.0f, 0.76f, 0.33f}, 0.22f),
              placed({0, 1.17f, -0.5f}, Vec3(1.0f), -14.0f));

    Material glaze = plastic(Vec3(1.0f), 0.12f);
    glaze.map(TextureSlot::base_color) =
        scene.add_texture(paint(512, cobalt_glaze), {.srgb = true});
    scene.add("vase", make_vase(), glaze, placed({-2.0f, 0, -0.9f}));

    Material crystal = glass(0.0f);
    crystal.thickness = 0.05f;
    scene.add("goblet", make_goblet(), crystal, placed({1.85f, 0, -0.3f}, Vec3(1.1f)));

    Material lacquer = plastic({0.55f, 0.015f, 0.02f}, 0.5f);
    lacquer.clearcoat = 1.0f;
    Material frosted = glass(0.25f);
    frosted.absorption = {2.6f, 0.35f, 0.9f};

    Mesh sphere = make_sphere(48);
    sphere.name = "ball";
    const uint32_t mesh = scene.add_mesh(std::move(sphere));
    const auto ball = [&](const char* name, const Material& material, float x, float z,
                          float radius) {
        scene.add_instance(mesh, scene.add_material(name, material),
                           placed({x, radius + 1e-3f, z}, Vec3(radius)));
    };
    ball("clear glass", glass(0.0f), -1.15f, 1.0f, 0.5f);
    ball("copper", metal({0.95f, 0.56f, 0.42f}, 0.36f), 1.05f, 1.05f, 0.36f);
    ball("chrome", metal(Vec3(0.85f), 0.04f), 2.75f, 0.35f, 0.42f);
    ball("red lacquer", lacquer, 0.05f, 1.55f, 0.24f);
    ball("frosted glass", frosted, -2.35f, 0.8f, 0.3f);
}

}  // namespace

Scene make_showcase() {
    SceneBuilder scene("showcase");
    add_room(scene);
    add_still_life(scene);
    scene.add_camera({.eye = {0.5, 2.1, 7.2}, .target = {0.1, 0.8, 0.0}, .fov_degrees = 28.0});
    return scene.finish();
}

}  // namespace triptych
