// Times Mesa's llvmpipe and the CPU rasteriser in one run, on the same scene, cameras and cores.
//
//   llvmpipe_peer SCENE [EYE TARGET FOV [GRID]]      with EYE and TARGET as X,Y,Z

#include <fmt/format.h>

#include "kernels/core/error.h"
#include "render/backend/paths.h"
#include "render/bench/bench_scene.h"
#include "render/bench/visibility_benchmark.h"
#include "render/raster/visibility_renderer.h"
#include "tests/peers/mesa/context.h"
#include "tests/peers/mesa/gl_scene.h"
#include "tests/peers/raster_view.h"

namespace triptych::test {
namespace {

using Draw = std::function<void(const Camera&)>;

/// Takes turns and keeps each side's best median, so that other load favours neither.
void race(const char* label, const Camera& camera, const Draw& ours, const Draw& theirs) {
    constexpr int rounds = 3;
    constexpr Seconds round_time(0.2);
    double our_time = infinity, their_time = infinity;
    for (int round = 0; round < rounds; ++round) {
        our_time = std::min(our_time, time_moving_camera(camera, round_time, ours));
        their_time = std::min(their_time, time_moving_camera(camera, round_time, theirs));
    }
    ours(camera);
    theirs(camera);
    fmt::print("  {:<11} {:8.2f} ms, llvmpipe {:8.2f} ms: {:5.1f}x", label, our_time, their_time,
               their_time / our_time);
}

void compare_visibility(const std::shared_ptr<const Scene>& scene, const Camera& start) {
    raster::VisibilityRenderer ours(scene, raster::make_processor(Path::cpu));
    const GlScene theirs(scene, GlShading::flat, width, height);
    race(
        "visibility", start,
        [&](const Camera& camera) { ours.draw(camera_view(camera, *scene, width, height)); },
        [&](const Camera& camera) { theirs.draw(camera_view(camera, *scene, width, height)); });

    const Image<uint64_t> keys = ours.keys();
    const ByteImage picture = theirs.read();
    size_t differing = 0;
    for (size_t i = 0; i < keys.pixels.size(); ++i)
        differing += (keys.pixels[i] != 0) != (picture.pixels[i].w != 0);
    fmt::print("; coverage differs at {} pixels\n", differing);
}

/// Both sides end with sRGB bytes. Ours always filters anisotropically, and also smooths edges.
void compare_textured(const Scene& source, const Camera& start, GlShading shading) {
    const auto scene = std::make_shared<Scene>(source);
    for (Material& material : scene->materials) {
        material.unlit = true;
        if (material.alpha_mode == AlphaMode::blend) material.alpha_mode = AlphaMode::mask;
    }
    Settings settings{.width = width,
                      .height = height,
                      .samples = 1,
                      .environment = {.kind = EnvironmentKind::none},
                      .raster = {.shadows = false, .ambient_occlusion = false},
                      .display = {.tone_map = ToneMap::linear, .auto_exposure = false}};
    const std::unique_ptr<Backend> ours = make_backend(Path::cpu, Mode::raster);
    ours->set_scene(scene);
    ByteImage our_picture(width, height);
    const GlScene theirs(scene, shading, width, height);
    race(
        shading == GlShading::textured ? "trilinear" : "anisotropic", start,
        [&](const Camera& camera) {
            settings.camera = camera;
            ours->restart(settings);
            ours->advance(Seconds(0.0));
            ours->resolve(settings.display, {our_picture.pixels});
        },
        [&](const Camera& camera) { theirs.draw(camera_view(camera, *scene, width, height)); });

    fmt::print("; mean difference {:.2f} of 255\n", mean_difference(theirs.read(), our_picture));
}

void run(const std::shared_ptr<const Scene>& scene, const Camera& camera) {
    const std::string peer = start_llvmpipe();
    if (peer.empty()) throw Error("Mesa's EGL is not installed");
    fmt::print("{}, {} triangles; {}; {}\n", scene->name, scene->count(Topology::triangles),
               probe_path(Path::cpu).description, peer);
    compare_visibility(bare_geometry(*scene), camera);
    if (scene->textures.empty()) return;
    compare_textured(*scene, camera, GlShading::textured);
    compare_textured(*scene, camera, GlShading::anisotropic);
}

}  // namespace
}  // namespace triptych::test

int main(int count, char** arguments) {
    return triptych::test::run_on_view({arguments, static_cast<size_t>(count)},
                                       triptych::test::run);
}
