#include "app/window/present/present_benchmark.h"

#include "app/window/present/presenter.h"
#include "render/backend/paths.h"
#include "render/import/import.h"

namespace triptych::window {
namespace {

PresentRun time_transfer(Backend& backend, const Settings& settings, bool interop) {
    constexpr int warm_up_frames = 5;
    constexpr int timed_frames = 40;
    Presenter presenter(interop);
    std::vector<double> milliseconds;
    for (int frame = -warm_up_frames; frame < timed_frames; ++frame) {
        const Stopwatch clock;
        backend.resolve(settings.display,
                        presenter.map(Path::gpu, size_t{settings.width} * settings.height));
        presenter.show(settings.width, settings.height);
        glFinish();
        if (frame >= 0) milliseconds.push_back(clock.milliseconds());
    }
    return {settings.width, settings.height,
            summarise(transfer_name(presenter.transfer()), milliseconds)};
}

}  // namespace

std::vector<PresentRun> measure_presenting(Progress& progress) {
    if (!probe_path(Path::gpu).available) return {};
    // Presenting costs the same whatever the film holds.
    const auto scene = load_scene("cornell").scene;
    const auto backend = make_backend(Path::gpu, Mode::trace);
    backend->set_scene(scene);
    std::vector<PresentRun> runs;
    for (const uint32_t height : {1080u, 2160u}) {
        progress.report("timing the presenter", 1.0f);
        Settings settings{.width = height * 16 / 9, .height = height, .samples = 1};
        settings.camera = default_camera(*scene, scene->up, 16.0 / 9.0);
        backend->restart(settings);
        while (!backend->statistics().finished) backend->advance(Seconds(0.1));
        runs.push_back(time_transfer(*backend, settings, true));
        if (runs.back().timing.name == transfer_name(Transfer::interop))
            runs.push_back(time_transfer(*backend, settings, false));
    }
    return runs;
}

}  // namespace triptych::window
