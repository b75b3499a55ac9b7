#include "tests/raster/raster_test.h"

#if TRIPTYCH_CUDA
#include "render/raster/gpu/gpu_processor.h"
#endif

namespace triptych::test {

raster::VisibilityRenderer OnEachPath::renderer(SharedScene scene) {
#if TRIPTYCH_CUDA
    if (GetParam() == Path::gpu)
        return {std::move(scene), raster::make_gpu_processor({.occlusion_threshold = 0})};
#endif
    return {std::move(scene), raster::make_processor(GetParam())};
}

SharedScene scene_of(Mesh mesh, const Material& material) {
    SceneBuilder scene("test");
    scene.add("mesh", std::move(mesh), material);
    return scene.share();
}

SharedScene cluttered_scene(uint32_t seed, bool strokes) {
    Random random(seed);
    SceneBuilder scene("clutter");
    const uint32_t material = scene.add_material("grey", plastic(Vec3(0.5f), 0.5f));
    const uint32_t knot = scene.add_mesh(make_knot(200, 16, 0.2f));
    const uint32_t wall = scene.add_mesh(make_box({-2, -2, -0.1f}, {2, 2, 0.1f}));
    for (int i = 0; i < 30; ++i) {
        const Affine place =
            placed(random.point(6.0f), Vec3(std::exp2(random.between(-6.0f, 1.0f))),
                   random.between(0.0f, 360.0f));
        scene.add_instance(knot, material, place);
        if (i % 5 == 0) scene.add_instance(knot, material, place);
        if (i % 4 == 0)
            scene.add_instance(
                wall, material,
                placed(random.point(5.0f), Vec3(1.0f), random.between(0.0f, 360.0f)));
    }
    for (const Topology topology : {Topology::triangles, Topology::lines, Topology::points}) {
        if (topology != Topology::triangles && !strokes) continue;
        Mesh loose{.topology = topology};
        for (uint32_t i = 0; i < 300; ++i) {
            const Vec3 centre = random.point(7.0f);
            const float size = std::exp2(random.between(-8.0f, 1.5f));
            for (int k = 0; k < static_cast<int>(topology); ++k) {
                if (topology != Topology::points) loose.indices.push_back(loose.positions.size());
                loose.positions.push_back(centre + random.point(size));
            }
        }
        scene.add_instance(scene.add_mesh(std::move(loose)), material, Affine(1.0f));
    }
    return scene.share();
}

Settings plain_settings() {
    return {.mode = Mode::raster,
            .width = 64,
            .height = 64,
            .samples = 1,
            .camera = {.eye = {0, 0, 2}, .fov_degrees = 90.0},
            .environment = {.kind = EnvironmentKind::uniform},
            .raster = {.shadows = false, .ambient_occlusion = false}};
}

Material unlit(Vec4 color, AlphaMode mode) {
    return {.base_color = color, .alpha_mode = mode, .unlit = true};
}

Mesh square_at(float z, float half_side) {
    return make_quad({-half_side, -half_side, z}, {2 * half_side, 0, 0}, {0, 2 * half_side, 0});
}

double relative_difference(const FloatImage& image, const FloatImage& expected) {
    double difference = 0.0, total = 0.0;
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        difference += average(glm::abs(Vec3(image.pixels[i] - expected.pixels[i])));
        total += average(glm::abs(Vec3(expected.pixels[i])));
    }
    return difference / total;
}

}  // namespace triptych::test
