#include "app/window/model/viewer.h"

#include "app/window/present/present_benchmark.h"
#include "render/session/navigation/camera_moves.h"
#include "render/session/posing.h"
#include "render/session/settings/names.h"

namespace triptych::window {

Viewer::Viewer(Window& parent, bool interop)
    : window(parent), allow_interop(interop), pane(interop) {}

void Viewer::update() {
    tasks.collect(notices);
    update_pose();
    RenderRequest wanted = request();
    // A benchmark gets the machine to itself, and a minimised window has nothing to show.
    if (benchmarking() || window.pixels().x * window.pixels().y == 0) wanted.scene = nullptr;
    pane.session().keep_film(comparison != nullptr);
    pane.update(wanted);
    if (comparison) comparison->update(wanted, pane, tasks);
    std::erase_if(closed_comparisons, [](const auto& closed) { return closed->wind_down(); });
}

void Viewer::update_pose() {
    if (!document || document->pose() == settings.pose) return;
    try {
        document->set_pose(settings.pose);
    } catch (const Error& error) {
        notices.tell(error.what());
        settings.pose = document->pose();
    }
    if (selection >= document->loaded().scene->instances.size()) selection.reset();
    path_lister.reset();
}

void Viewer::toggle_playing() {
    bool& flag = document && !document->loaded().report.animations.empty() ? playing : turntable;
    flag = !flag;
}

void Viewer::play_for(double seconds) {
    const double length = document ? animation_seconds(document->loaded(), document->pose()) : 0.0;
    playing = playing && length > 0.0;
    if (!playing) return;
    if (settings.pose.animation.empty()) settings.pose.animation = "0";
    settings.pose.seconds = std::fmod(settings.pose.seconds + seconds, length);
}

RenderRequest Viewer::request() const {
    if (!document) return {nullptr, settings};
    return {document->scene(), document->steadily_lit(settings)};
}

bool Viewer::busy() const {
    return !tasks.all().empty() || !pane.status().asleep ||
           (comparison && !comparison->pane().status().asleep);
}

void Viewer::set_mode(Mode mode) {
    settings.mode = mode;
    if (!mode_has_aov(mode, settings.aov)) settings.aov = Aov::color;
}

void Viewer::set_comparing(bool on) {
    tasks.cancel(TaskKind::compare);
    if (comparison) closed_comparisons.push_back(std::move(comparison));
    comparison = nullptr;
    if (!on) return;
    comparison = std::make_unique<Comparison>(allow_interop);
    comparison->mode = settings.mode;
    comparison->path = pane.status().settings.path == Path::cpu ? Path::reference : Path::cpu;
    tab = Tab::compare;
}

void Viewer::toggle_benchmark() {
    if (benchmarking() || !document) {
        tasks.cancel(TaskKind::benchmark);
        return;
    }
    tab = Tab::benchmark;
    shows_panel = true;
    PathBenchmark benchmark{document->scene(), document->loaded().report.seconds,
                            request().settings};
    benchmark.settings.path = Path::automatic;
    benchmark.settings.samples = 1;
    const auto work = [this, benchmark, context = window.spare_context()](Progress& progress) {
        PathReport result = run_path_benchmark(benchmark, progress);
        // A cancelled benchmark may not have let go of the context yet.
        static std::mutex context_in_use;
        const std::scoped_lock lock(context_in_use);
        const CurrentContext current(context);
        result.presenting = measure_presenting(progress);
        return [this, result] { report = result; };
    };
    tasks.start(TaskKind::benchmark, "Benchmark", work);
}

void Viewer::frame_selection() {
    if (!document) return;
    const Scene& scene = *document->loaded().scene;
    const Box box = selection ? selection_bounds() : scene.bounds;
    if (box.empty()) return;
    settings.camera = fit_sphere(settings.camera, scene.origin + DVec3(box.centre()),
                                 0.5 * box.diagonal(), 1.0 * settings.width / settings.height);
}

}  // namespace triptych::window
