#include "render/bench/visibility_benchmark.h"

#include <fmt/format.h>

#include <algorithm>

#include "render/backend/host_film.h"
#include "render/backend/paths.h"
#include "render/bench/bench_scene.h"
#include "render/raster/visibility_renderer.h"
#include "render/session/json.h"
#include "render/session/settings/names.h"

namespace triptych {
namespace {

constexpr int format_version = 1;

std::string hardware_of(Path path, uint32_t threads) {
    const std::string all = probe_path(path).description;
    return path == Path::cpu && threads > 0 ? fmt::format("{} (at most {} used)", all, threads)
                                            : all;
}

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

VisibilityReport run_visibility_benchmark(const Scene& source, const Settings& settings,
                                          Seconds budget) {
    const std::shared_ptr<const Scene> scene = bare_geometry(source);
    std::vector<Path> paths{choose_path(settings.path).path};
    if (settings.path == Path::automatic && paths[0] == Path::gpu) paths.push_back(Path::cpu);
    const FilmView size = film_layout(settings);
    const auto view_from = [&](const Camera& camera) {
        return camera_view(camera, *scene, size.width, size.height);
    };
    const Image<uint64_t> expected = [&] {
        raster::VisibilityRenderer reference(scene, raster::make_processor(Path::reference));
        reference.draw(view_from(settings.camera));
        return reference.keys();
    }();

    VisibilityReport report{source.name, scene->count(Topology::triangles), size.width,
                            size.height};
    for (const Path path : paths) {
        auto processor = raster::make_processor(path);
        const Stopwatch build;
        raster::VisibilityRenderer renderer(scene, std::move(processor), settings.threads);
        VisibilityResult result{.path = path,
                                .hardware = hardware_of(path, settings.threads),
                                .build_milliseconds = build.milliseconds()};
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
        report.results.push_back(result);
    }
    return report;
}

std::string report_text(const VisibilityReport& report) {
    std::string text = fmt::format("{}: visibility of {} triangles at {}x{}\n\n", report.scene,
                                   report.triangles, report.width, report.height);
    constexpr std::string_view row = "{:<10} {:>10} {:>15} {:>9} {:>8} {:>10} {:>10}  {}\n";
    text += fmt::format(row, "path", "moving ms", "first frame ms", "build ms", "covered",
                        "agreement", "memory MB", "hardware");
    for (const VisibilityResult& result : report.results) {
        const auto timed = [&](double ms) {
            return result.agrees() ? fmt::format("{:.3f}", ms) : "wrong";
        };
        text += fmt::format(row, named(result.path).name, timed(result.moving_milliseconds),
                            timed(result.first_frame_milliseconds),
                            fmt::format("{:.1f}", result.build_milliseconds),
                            fmt::format("{:.1f}%", 100.0 * result.covered),
                            fmt::format("{:.3f}%", 100.0 * result.agreement),
                            result.memory_bytes / 1'000'000, result.hardware);
    }
    return text;
}

std::string report_json(const VisibilityReport& report) {
    Json paths = Json::array();
    for (const VisibilityResult& result : report.results) {
        const auto timed = [&](double ms) { return result.agrees() ? Json(ms) : Json(); };
        paths.push_back({{"path", named(result.path).name},
                         {"hardware", result.hardware},
                         {"moving_ms", timed(result.moving_milliseconds)},
                         {"first_frame_ms", timed(result.first_frame_milliseconds)},
                         {"build_ms", result.build_milliseconds},
                         {"covered", result.covered},
                         {"agreement", result.agreement},
                         {"memory_bytes", result.memory_bytes}});
    }
    const Json json{{"format", "triptych-visibility-benchmark"},
                    {"version", format_version},
                    {"scene", report.scene},
                    {"triangles", report.triangles},
                    {"width", report.width},
                    {"height", report.height},
                    {"paths", paths}};
    return json_text(json);
}

}  // namespace triptych
