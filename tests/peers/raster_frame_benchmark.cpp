// Times the GPU rasteriser's whole frame in motion, with default settings, as far as tone-mapped
// pixels in device memory, and compares its picture with another path's.
//
//   raster_frame_benchmark SCENE [EYE TARGET FOV [GRID]]      with EYE and TARGET as X,Y,Z

#include <fmt/format.h>

#include "render/backend/paths.h"
#include "render/bench/visibility_benchmark.h"
#include "render/raster/processor.h"
#include "tests/peers/raster_view.h"

namespace triptych::test {
namespace {

ByteImage picture_from(Backend& backend, const Settings& settings) {
    ByteImage picture(width, height);
    backend.restart(settings);
    backend.advance(Seconds(0.0));
    backend.resolve(settings.display, {picture.pixels});
    return picture;
}

void run(const std::shared_ptr<const Scene>& scene, const Camera& start) {
    constexpr uint64_t most_reference_triangles = 50'000'000;
    constexpr size_t pixels = size_t{width} * height;
    const Settings settings{
        .width = width, .height = height, .samples = 1, .camera = start, .up = scene->up};
    const std::unique_ptr<Backend> gpu = make_backend(Path::gpu, Mode::raster);
    gpu->set_scene(scene);
    const std::shared_ptr<void> memory =
        raster::make_processor(Path::gpu)->allocate(pixels * sizeof(Rgba8));
    const double milliseconds = time_moving_camera(start, Seconds(0.5), [&](const Camera& camera) {
        Settings moved = settings;
        moved.camera = camera;
        gpu->restart(moved);
        gpu->advance(Seconds(0.0));
        gpu->resolve(settings.display,
                     {{static_cast<Rgba8*>(memory.get()), pixels}, Memory::device});
    });
    const uint64_t triangles = scene->count(Topology::triangles);
    fmt::print("{}, {} triangles; {}\n  {:.3f} ms a frame, {} MB\n", scene->name, triangles,
               probe_path(Path::gpu).description, milliseconds,
               gpu->statistics().memory_bytes / 1'000'000);

    const bool by_reference = triangles <= most_reference_triangles;
    const std::unique_ptr<Backend> other =
        make_backend(by_reference ? Path::reference : Path::cpu, Mode::raster);
    other->set_scene(scene);
    const ByteImage picture = picture_from(*gpu, settings),
                    expected = picture_from(*other, settings);
    fmt::print("  mean difference from the {} path: {:.2f} of 255\n",
               by_reference ? "reference" : "CPU", mean_difference(picture, expected));
}

}  // namespace
}  // namespace triptych::test

int main(int count, char** arguments) {
    return triptych::test::run_on_view({arguments, static_cast<size_t>(count)},
                                       triptych::test::run);
}
