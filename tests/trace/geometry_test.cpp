// Traversal on awkward geometry.

#include <random>

#include "kernels/sampling/warp.h"
#include "render/bench/ray_sets.h"
#include "render/scene/scene_tables.h"
#include "render/trace/ray_caster.h"
#include "scenes/builtin.h"
#include "tests/trace/on_every_path.h"

namespace triptych::test {
namespace {

class Geometry : public OnEveryPath {
protected:
    float random() { return to_unit_float(static_cast<uint32_t>(engine_())); }
    Vec3 random_direction() { return square_to_sphere({random(), random()}); }

    /// From points near `centre`, at each triangle's corners and at points along its edges.
    std::vector<Ray> rays_at_edges(const SceneView& scene, Vec3 centre, float spread,
                                   uint32_t count) {
        std::vector<Ray> rays;
        for (uint32_t i = 0; i < count; ++i) {
            const Corners p = world_corners(triangle_in(scene, i % scene.triangle_count));
            const Vec3 origin =
                centre + random_direction() * (i < scene.triangle_count ? 0.0f : spread);
            for (const Vec3& target :
                 {p.a, p.b, p.c, glm::mix(p.a, p.b, 0.5f), glm::mix(p.b, p.c, random()),
                  glm::mix(p.c, p.a, random())}) {
                rays.push_back({.origin = origin, .direction = glm::normalize(target - origin)});
            }
        }
        for (int axis = 0; axis < 3; ++axis) {
            for (const float sign : {-1.0f, 1.0f})
                rays.push_back({.origin = centre, .direction = sign * glm::mat3(1.0f)[axis]});
        }
        return rays;
    }

    static void expect_same_as_reference(const std::shared_ptr<const Scene>& scene,
                                         std::span<const Ray> rays) {
        const auto hits =
            make_ray_caster(GetParam(), scene)->nearest(rays, RayKind::scattered, 1).results;
        const auto expected =
            make_ray_caster(Path::reference, scene)->nearest(rays, RayKind::scattered, 1).results;
        size_t found = 0, differing = 0;
        for (size_t i = 0; i < rays.size(); ++i) {
            found += expected[i].found();
            differing +=
                hits[i].found() != expected[i].found() ||
                (hits[i].found() && std::abs(hits[i].t - expected[i].t) > 1e-3f * expected[i].t);
        }
        EXPECT_GT(found, rays.size() / 20);
        EXPECT_LE(differing, rays.size() / 2000);
    }

    std::vector<Ray> rays_towards(Vec3 centre, float size) {
        std::vector<Ray> rays(4000);
        for (Ray& ray : rays) {
            ray.origin = centre + random_direction() * (3.0f * size);
            ray.direction =
                glm::normalize(centre + random_direction() * (size * random()) - ray.origin);
        }
        return rays;
    }

private:
    std::mt19937 engine_{1};
};
TRIPTYCH_ON_EVERY_PATH(Geometry);

TEST_P(Geometry, NoRayEscapesAClosedMesh) {
    const std::vector<Vec2> spindle{{0, -1}, {0.9f, -0.4f}, {0.9f, 0.4f}, {0, 1}};
    for (const Mesh& mesh :
         {make_box(Vec3(-1.0f), Vec3(1.0f)), make_sphere(40), make_lathe(spindle, 500)}) {
        for (const Affine& place :
             {Affine(1.0f), tilted(), tilted(1e-4f), tilted(1e4f), tilted(1.0f, {700, -300, 50})}) {
            SceneBuilder builder("closed");
            builder.add("mesh", mesh, {}, place);
            const auto scene = builder.share();
            const SceneTables tables(scene, Mipmaps::no);
            const auto rays =
                rays_at_edges(tables.view(), place[3], 0.5f * glm::length(place[0]), 10'000);
            const auto caster = make_ray_caster(GetParam(), scene);
            for (const RayKind kind : {RayKind::scattered, RayKind::camera}) {
                EXPECT_EQ(std::ranges::count(caster->nearest(rays, kind, 1).results, no_triangle,
                                             &Hit::triangle),
                          0)
                    << mesh.primitive_count() << " triangles at scale " << glm::length(place[0]);
            }
            EXPECT_EQ(std::ranges::count(caster->occluded(rays, 1).results, 0u), 0);
        }
    }
}

TEST_P(Geometry, NoLightEntersAClosedRoom) {
    for (const Mesh& room : {make_box(Vec3(-1.0f), Vec3(1.0f)), make_sphere(4)}) {
        SceneBuilder scene("room");
        const Affine place = tilted(1.0f, {90, 20, -40});
        scene.add("walls", room, lambertian(Vec3(0.9f)), place);
        Settings settings = view(place[3], transform_point(place, Vec3(1.0f)), 0.05, 128);
        settings.environment.kind = EnvironmentKind::sky;
        EXPECT_EQ(mean_color(render_film(scene.share(), settings)), Vec3(0.0f));
    }
}

TEST_P(Geometry, TriangleSoupOfMixedSizes) {
    for (const int count : {1, 2, 3, 4, 9, 17, 33, 5000}) {
        Mesh soup;
        for (int i = 0; i < count; ++i) {
            const Vec3 centre = random_direction() * (i == 0 ? 0.0f : random());
            const float size = i == 0 ? 1.5f : std::pow(1000.0f, -random());
            for (int corner = 0; corner < 3; ++corner) {
                soup.indices.push_back(static_cast<uint32_t>(soup.positions.size()));
                soup.positions.push_back(
                    centre +
                    (i == 0 ? glm::mat3(1.0f)[corner] - 0.33f : random_direction()) * size);
            }
        }
        SceneBuilder scene("soup");
        scene.add("soup", soup, {});
        expect_same_as_reference(scene.share(), rays_towards(Vec3(0.0f), 1.0f));
    }
}

TEST_P(Geometry, ManyCopiesInOnePlaceAndTrianglesWithoutArea) {
    Mesh mesh = make_quad({-1, -1, 0}, {2, 0, 0}, {0, 2, 0});
    for (int i = 0; i < 1000; ++i)
        mesh.indices.insert(mesh.indices.end(), {0, 1, 2, 0, 0, 1, 3, 3, 3});
    SceneBuilder scene("copies");
    scene.add("copies", mesh, {}, tilted());
    expect_same_as_reference(scene.share(), rays_towards(Vec3(0.0f), 1.0f));
}

TEST_P(Geometry, SliversAreHitAtTheRightDistance) {
    SceneBuilder scene("slivers");
    scene.add("strips",
              make_surface(20'000, 1, [](Vec2 uv) { return Vec3(4.0f * uv - 2.0f, 0.0f); }), {},
              tilted());
    std::vector<Ray> rays = rays_towards(Vec3(0.0f), 0.02f);
    rays.resize(400);
    expect_same_as_reference(scene.share(), rays);
}

TEST_P(Geometry, ATinyObjectInAHugeScene) {
    SceneBuilder scene("stadium");
    scene.add("ground", make_quad({-1e4f, -10.0f, -1e4f}, {0, 0, 2e4f}, {2e4f, 0, 0}), {});
    scene.add("knot", make_knot(100, 12, 0.2f), {}, tilted(1e-3f));
    expect_same_as_reference(scene.share(), rays_towards(Vec3(0.0f), 1e-3f));
}

TEST_P(Geometry, AnEmptySceneShowsTheEnvironment) {
    SceneBuilder flat("flat");
    flat.add("line", make_quad(Vec3(0.0f), {1, 0, 0}, {2, 0, 0}), {});
    for (const auto& scene : {SceneBuilder("empty").share(), flat.share()}) {
        EXPECT_EQ(mean_color(render_film(scene, in_white_light(view({0, 0, 5}, {0, 0, 0}, 40, 2)))),
                  Vec3(1.0f));
    }
}

TEST_P(Geometry, InstancedTreesFindTheSameHitsAsFlatOnes) {
    if (GetParam() == Path::reference) GTEST_SKIP() << "the reference always flattens";
    const Mesh knot = make_knot(500, 20, 0.2f);
    const auto field = [&](int distant_copies) {
        SceneBuilder scene("field");
        const uint32_t mesh = scene.add_mesh(knot);
        const uint32_t material = scene.add_material("one-sided", {.culls_back_faces = true});
        scene.add_instance(mesh, material, tilted());
        scene.add_instance(mesh, material, placed({1, 0, 0}, {-0.5f, 1, 2}, 30));
        scene.add_instance(mesh, material, placed({-1, 1, 0}, {1, 1, 0}));
        for (int i = 0; i < distant_copies; ++i)
            scene.add_instance(mesh, material, tilted(1.0f, {20 + i, 0, 0}));
        return make_ray_caster(GetParam(), scene.share());
    };
    const auto flat = field(0);
    const auto instanced = field(2000);
    EXPECT_LT(instanced->bytes(), 3 * flat->bytes());

    std::vector<Ray> rays = rays_towards(Vec3(0.0f), 1.0f);
    for (Ray& ray : rays)
        ray = {glm::mix(ray.origin, Vec3(0.0f), random()), 0.0f, ray.direction, 8.0f};
    for (const RayKind kind : {RayKind::scattered, RayKind::camera}) {
        const auto expected = flat->nearest(rays, kind, 1).results;
        const auto hits = instanced->nearest(rays, kind, 1).results;
        size_t differing = 0;
        for (size_t i = 0; i < rays.size(); ++i) {
            differing += hits[i].found() != expected[i].found() ||
                         (hits[i].found() && std::abs(hits[i].t - expected[i].t) > 1e-4f);
            differing += hits[i].triangle / knot.primitive_count() !=
                         expected[i].triangle / knot.primitive_count();
        }
        EXPECT_LE(differing, 4u);
    }
    EXPECT_EQ(instanced->occluded(rays, 1).results, flat->occluded(rays, 1).results);
}

}  // namespace
}  // namespace triptych::test
