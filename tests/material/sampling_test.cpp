#include <random>
#include <set>

#include "kernels/material/ggx.h"
#include "kernels/sampling/sobol.h"
#include "render/lighting/environment_map.h"
#include "render/lighting/light_tree_builder.h"
#include "render/lighting/procedural_environments.h"
#include "tests/material/chi_square.h"

namespace triptych::test {
namespace {

TEST(ChiSquare, NoticesADensityThatIsSlightlyWrong) {
    EXPECT_FALSE(follows_density([](Vec3 u) { return square_to_sphere(u); },
                                 [](Vec3 d) { return (1.0f + 0.12f * d.z) / (4 * pi); }));
}

TEST(Warp, Sphere) {
    EXPECT_TRUE(follows_density([](Vec3 u) { return square_to_sphere(u); },
                                [](Vec3) { return 1.0f / (4 * pi); }));
}

TEST(Warp, CosineHemisphere) {
    EXPECT_TRUE(follows_density([](Vec3 u) { return square_to_cosine_hemisphere(u); },
                                square_to_cosine_hemisphere_pdf));
}

TEST(Warp, VisibleNormals) {
    const Ggx ggx{{0.6f, 0.2f}};
    const Vec3 o = glm::normalize(Vec3(1.0f, 2.0f, 0.7f));
    EXPECT_TRUE(follows_density(
        [&](Vec3 u) { return ggx.square_to_visible_normal(o, u); },
        [&](Vec3 h) { return h.z > 0.0f ? ggx.square_to_visible_normal_pdf(o, h) : 0.0f; }));
}

TEST(Warp, Triangle) {
    // The triangle with a corner on each axis, seen from the origin.
    const auto sample = [](Vec3 u) {
        const Vec2 b = square_to_triangle(u);
        return glm::normalize(Vec3(1.0f - b.x - b.y, b));
    };
    const auto pdf = [](Vec3 d) {
        return d.x > 0 && d.y > 0 && d.z > 0 ? 2.0f / std::pow(d.x + d.y + d.z, 3.0f) : 0.0f;
    };
    EXPECT_TRUE(follows_density(sample, pdf));
}

TEST(Warp, UnitCircleIsAccurate) {
    for (int i = 0; i <= 1000; ++i) {
        const float turns = i / 1000.0f;
        ASSERT_LT(glm::distance(unit_circle(turns),
                                Vec2(std::cos(2 * pi * turns), std::sin(2 * pi * turns))),
                  3e-6f);
    }
}

TEST(Sobol, EveryPowerOfTwoFillsEveryGridOfThatManyCells) {
    for (uint32_t dimension = 0; dimension < 20; ++dimension) {
        for (int bits = 1; bits <= 8; ++bits) {
            for (int x_bits = 0; x_bits <= bits; ++x_bits) {
                std::set<std::pair<int, int>> cells;
                for (uint32_t i = 0; i < 1u << bits; ++i) {
                    const Vec2 u = SobolSampler(3, 99, i).get_2d(dimension);
                    cells.emplace(u.x * (1 << x_bits), u.y * (1 << (bits - x_bits)));
                }
                ASSERT_EQ(cells.size(), 1u << bits);
            }
        }
    }
}

TEST(Sobol, DimensionsAndPixelsAreIndependent) {
    const auto cell = [](float a, float b, float c) {
        return int(a * 8) * 64 + int(b * 8) * 8 + int(c * 8);
    };
    std::vector<double> by_pixel(512), by_sample(512);
    for (uint32_t i = 0; i < 51'200; ++i) {
        const SobolSampler pixel(0, i, 0), sample(0, 0, i);
        ++by_pixel[cell(pixel.get_2d(0).x, pixel.get_2d(0).y, SobolSampler(0, i + 1, 0).get_1d(0))];
        ++by_sample[cell(sample.get_2d(0).y, sample.get_1d(1), sample.get_2d(2).x)];
    }
    EXPECT_TRUE(counts_match(by_pixel, std::vector(512, 100.0)));
    EXPECT_TRUE(counts_match(by_sample, std::vector(512, 100.0)));
}

TEST(Environment, IsSampledWithItsDensity) {
    FloatImage poles(64, 32, Vec4(0.1f));
    for (uint32_t x = 0; x < 64; ++x)
        poles.at(x, 0) = poles.at(x / 2, 31) = poles.at(0, x / 2) = Vec4(9.0f);
    for (const FloatImage& image : {make_studio(), poles}) {
        const EnvironmentMap map(image);
        // Z up puts the map's rows along the test's own.
        const EnvironmentView view =
            oriented(map.view(), {.up = UpAxis::z, .environment_rotation_degrees = 45});
        EXPECT_TRUE(follows_density([&](Vec3 u) { return sample_environment(view, u).direction; },
                                    [&](Vec3 d) { return environment_towards(view, d).pdf; }));
    }
}

TEST(Environment, FollowsTheStatedMapping) {
    FloatImage image(4, 2);
    image.at(2, 0) = Vec4(1.0f);
    const EnvironmentMap map(image);
    const Vec3 direction = glm::normalize(Vec3(1.0f, std::sqrt(2.0f), 1.0f));  // u = 5/8, v = 1/4.
    EXPECT_NEAR(environment_towards(map.view(), direction).radiance.x, 1.0f, 1e-4f);
}

TEST(Environment, ASunBeyondHalfRangeIsKeptAndFound) {
    FloatImage image(256, 128, Vec4(0.5f));
    image.at(40, 30) = Vec4(3e7f);
    image.at(7, 7) = Vec4(std::nanf(""));
    const EnvironmentMap map(image);
    double power = 0.0;
    for (uint32_t i = 0; i < 4096; ++i) {
        const EnvironmentValue value =
            sample_environment(map.view(), SobolSampler(0, 0, i).get_2d(0)).value;
        power += value.radiance.x / value.pdf / 4096;
    }
    const double texel_solid_angle = square(pi / 128) * std::sin(30.5 * pi / 128);
    EXPECT_NEAR(power / (3e7 * texel_solid_angle), 1.0, 0.005);
}

TEST(LightTree, ChoosesLightsAsOftenAsItSaysAndMissesNoneThatShines) {
    std::mt19937 engine(5);
    const auto random = [&] { return to_unit_float(static_cast<uint32_t>(engine())); };
    std::vector<LightLeaf> lights;
    for (uint32_t i = 0; i < 300; ++i) {
        const Vec3 position{random(), random(), random()};
        lights.push_back({{{position, position + 0.02f},
                           square_to_sphere({random(), random()}),
                           0.0f,
                           0.1f + random()},
                          LightNodeKind::triangle,
                          i});
    }
    const std::vector<LightNode> tree = build_light_tree(lights);

    for (const Vec3 point : {Vec3(0.5f), Vec3(3.0f, -1.0f, 0.2f)}) {
        constexpr int draws = 100'000;
        std::vector<double> observed(tree.size()), expected(tree.size());
        for (int i = 0; i < draws; ++i) {
            const LightChoice choice = choose_light(tree.data(), point, random());
            if (choice.probability == 0.0f) continue;
            ++observed[choice.leaf];
            ASSERT_NEAR(
                choose_light_probability(tree.data(), point, choice.leaf) / choice.probability,
                1.0f, 1e-2f);
        }
        for (uint32_t node = light_tree_root; node < tree.size(); ++node) {
            if (tree[node].kind == LightNodeKind::inner) continue;
            expected[node] = draws * choose_light_probability(tree.data(), point, node);
            EXPECT_TRUE(expected[node] > 0.0 ||
                        glm::dot(tree[node].axis, point - tree[node].centre) <= 0.0f);
        }
        EXPECT_TRUE(counts_match(observed, expected));
    }
}

}  // namespace
}  // namespace triptych::test
