#include "render/bench/visibility_benchmark.h"

#include <algorithm>

#include "render/backend/host_film.h"
#include "render/raster/visibility_renderer.h"

namespace triptych {
namespace {

Camera swayed(Camera camera, size_t frame) {
    constexpr double radians_per_frame = 0.2;
    const double phase = radians_per_frame * static_cast<double>(frame);
    const DVec3 sight = camera.target - camera.eye;
    const DVec3 sideways = glm::cross(sight, glm::normalize(camera.up));
    camera.eye += (sideways * std::sin(phase) + sight * (1.0 - std::cos(phase))) * 0.01;
    camera.target -= sideways * std::sin(phase) * 0.01;
    return camera;
}

}  // namespace

double time_moving_camera(const Camera& camera, Seconds budget,
                          const std::function<void(const Camera&)>& draw) {
    constexpr size_t fewest_frames = 3, most_frames = 2000;
    draw(camera);
    std::vector<double> times;
    const Stopwatch total;
    while (times.size() < fewest_frames ||
           (times.size() < most_frames && total.elapsed() < budget)) {
        const Camera moved = swayed(camera, times.size() + 1);
        const Stopwatch frame;
        draw(moved);
        times.push_back(frame.milliseconds());
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

std::vector<VisibilityResult> benchmark_visibility(const std::shared_ptr<const Scene>& scene,
                                                   const Settings& settings,
                                                   std::span<const Path> paths, Seconds budget) {
    const FilmView size = film_layout(settings);
    const auto view_from = [&](const Camera& camera) {
        return camera_view(camera, *scene, size.width, size.height);
    };
    const Image<uint64_t> expected = [&] {
        raster::VisibilityRenderer reference(scene, raster::make_processor(Path::reference));
        reference.draw(view_from(settings.camera));
        return reference.keys();
    }();

    std::vector<VisibilityResult> results;
    for (const Path path : paths) {
        auto processor = raster::make_processor(path);
        const Stopwatch build;
        raster::VisibilityRenderer renderer(scene, std::move(processor), settings.threads);
        VisibilityResult result{.path = path, .build_milliseconds = build.milliseconds()};
        result.first_frame_milliseconds =
            time_moving_camera(settings.camera, budget / 2, [&](const Camera& camera) {
                renderer.forget_history();
                renderer.draw(view_from(camera));
            });
        result.moving_milliseconds =
            time_moving_camera(settings.camera, budget / 2,
                               [&](const Camera& camera) { renderer.draw(view_from(camera)); });

        // Drawn straight after the moving frames, so that their history is put to the test.
        renderer.draw(view_from(settings.camera));
        const Image<uint64_t> keys = renderer.keys();
        result.covered = 1.0 - static_cast<double>(std::ranges::count(keys.pixels, 0u)) /
                                   static_cast<double>(keys.pixels.size());
        result.agreement = raster::agreement(keys, expected);
        result.memory_bytes = renderer.bytes();
        results.push_back(result);
    }
    return results;
}

}  // namespace triptych
