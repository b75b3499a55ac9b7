#include "render/bench/path_benchmark.h"

#include <fmt/format.h>
#include <tbb/info.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <set>

#include "render/backend/paths.h"
#include "render/session/gpu_turn.h"
#include "render/session/settings/names.h"

namespace triptych {
namespace {

constexpr uint32_t full_frames = 48;
constexpr uint32_t min_frames = 3;
constexpr uint32_t frames_when_shrunk = 12;
constexpr double sweep_degrees = 16.0;
constexpr double check_pixels = 128 * 72;
constexpr uint32_t traced_check_samples = 16;
constexpr uint32_t rasterised_check_samples = 4;

double pixel_count(const Settings& settings) {
    return static_cast<double>(settings.width) * settings.height;
}

/// The same view with at most this many pixels.
Settings shrunk(Settings settings, double pixels) {
    const double scale = std::min(1.0, std::sqrt(pixels / pixel_count(settings)));
    settings.width = std::max(1u, static_cast<uint32_t>(std::lround(settings.width * scale)));
    settings.height = std::max(1u, static_cast<uint32_t>(std::lround(settings.height * scale)));
    return settings;
}

/// The eye stays put and turns, since an orbit would leave a room through its wall.
Settings along_sweep(Settings settings, double share) {
    Camera& camera = settings.camera;
    const double angle = glm::radians(sweep_degrees) * (share - 0.5);
    const glm::dquat turn = glm::angleAxis(angle, up_vector(settings.up));
    camera.target = camera.eye + turn * (camera.target - camera.eye);
    return settings;
}

/// Returns milliseconds.
double render_frame(Backend& backend, const Settings& settings, const Progress& progress) {
    const Stopwatch clock;
    backend.restart(settings);
    do {
        progress.throw_if_cancelled();
        const GpuTurn turn(settings.path);
        backend.advance(Seconds(0.1));
    } while (!backend.statistics().finished);
    return clock.milliseconds();
}

/// A small picture to compare between paths, and what rendering it revealed.
struct Check {
    FloatImage picture;
    double seconds_per_sample = 0.0;
    double error_at_one_sample = 0.0;
};

Check render_check(Backend& backend, const Settings& full, const Progress& progress) {
    Settings settings = shrunk(full, check_pixels);
    const bool traced = settings.mode == Mode::trace;
    settings.samples = traced ? traced_check_samples : rasterised_check_samples;
    render_frame(backend, settings, progress);
    Check check{backend.read_film()};
    if (!traced) return check;

    ++settings.seed;
    const double seconds = 1e-3 * render_frame(backend, settings, progress);
    check.seconds_per_sample = seconds / (pixel_count(settings) * target_samples(settings));
    FloatImage first = check.picture;
    FloatImage second = backend.read_film();
    for (size_t i = 0; i < first.pixels.size(); ++i) {
        check.picture.pixels[i] = 0.5f * (first.pixels[i] + second.pixels[i]);
        // Noise is judged after compressing highlights, or a few lamp edges would decide it.
        for (Vec4* pixel : {&first.pixels[i], &second.pixels[i]}) *pixel /= 1.0f + glm::abs(*pixel);
    }
    check.error_at_one_sample =
        measure_difference(first, second).relative_rmse * std::sqrt(settings.samples / 2.0);
    return check;
}

void time_sweep(Backend& backend, const Settings& settings, Seconds budget, PathRun& run,
                const Progress& progress) {
    // The first frame allocates and fills caches; it only tells how many frames there is time for.
    double frame_ms = render_frame(backend, along_sweep(settings, 0.0), progress);
    if (frame_ms < budget.count() * 1e3)
        frame_ms = render_frame(backend, along_sweep(settings, 0.0), progress);
    run.frames = static_cast<uint32_t>(
        std::clamp<double>(budget.count() * 1e3 / frame_ms, min_frames, full_frames));

    std::vector<double> frames;
    std::vector<std::pair<std::string, std::vector<double>>> stages;
    double primitives = 0.0;
    double seconds = 0.0;
    for (uint32_t i = 1; i <= run.frames; ++i) {
        const double share = static_cast<double>(i) / run.frames;
        frames.push_back(render_frame(backend, along_sweep(settings, share), progress));
        const Statistics statistics = backend.statistics();
        primitives += static_cast<double>(statistics.primitives);
        seconds += frames.back() * 1e-3;
        for (const StageTime& stage : statistics.stages) {
            auto series =
                std::ranges::find(stages, stage.name, &decltype(stages)::value_type::first);
            if (series == stages.end()) series = stages.insert(series, {stage.name, {}});
            series->second.push_back(stage.milliseconds * statistics.samples);
        }
    }
    run.frame = summarise("frame", frames);
    for (auto& [name, series] : stages) run.stages.push_back(summarise(name, std::move(series)));
    run.primitives_per_second = primitives / seconds;
    run.samples_per_second =
        pixel_count(settings) * backend.statistics().samples / (run.frame.median_ms * 1e-3);
}

std::pair<PathRun, FloatImage> measure(const PathBenchmark& benchmark, const Settings& full,
                                       const Progress& progress) {
    const auto backend = make_backend(full.path, full.mode);
    backend->set_scene(benchmark.scene);
    Check check = render_check(*backend, full, progress);

    // Tracing costs the same per pixel at any size, so a slow path can be timed on fewer. The GPU
    // is exempt: the check picture is too small to say how fast it is.
    Settings settings = full;
    if (full.mode == Mode::trace && full.path != Path::gpu) {
        const double frame_seconds = benchmark.time_per_run.count() / frames_when_shrunk;
        const double affordable = frame_seconds / (check.seconds_per_sample * target_samples(full));
        settings = shrunk(full, std::max(affordable, check_pixels));
    }
    PathRun run{.path = full.path,
                .mode = full.mode,
                .threads = full.threads,
                .hardware = probe_path(full.path).description,
                .width = settings.width,
                .height = settings.height};
    time_sweep(*backend, settings, benchmark.time_per_run, run, progress);
    run.reduced = settings != full || run.frames < full_frames;
    run.build_ms = backend->statistics().build_milliseconds;
    run.memory_bytes = backend->statistics().memory_bytes;
    if (full.mode == Mode::trace) {
        const double samples = std::max(1.0, square(check.error_at_one_sample / target_error));
        run.seconds_to_target = samples * pixel_count(full) / run.samples_per_second;
    }
    return {std::move(run), std::move(check.picture)};
}

/// Each mode starts with the reference path, against which the others are judged.
std::vector<Settings> plan(const PathBenchmark& benchmark, std::vector<std::string>& notes) {
    const Path wanted = benchmark.settings.path;
    if (wanted != Path::automatic) choose_path(wanted);
    const bool with_cpu = wanted == Path::automatic || wanted == Path::cpu;
    bool with_gpu = wanted == Path::automatic || wanted == Path::gpu;
    if (with_gpu && !probe_path(Path::gpu).available) {
        notes.push_back("GPU: " + probe_path(Path::gpu).description);
        with_gpu = false;
    }
    const auto cores = static_cast<uint32_t>(tbb::info::default_concurrency());
    std::set<uint32_t> thread_counts{1, std::max(1u, cores / 2), cores};
    if (benchmark.settings.threads != 0) thread_counts = {benchmark.settings.threads};

    std::vector<Settings> runs;
    for (const Mode mode : benchmark.modes) {
        if (!mode_has_aov(mode, benchmark.settings.aov)) continue;
        const auto add = [&](Path path, uint32_t threads) {
            Settings& settings = runs.emplace_back(benchmark.settings);
            settings.path = path;
            settings.mode = mode;
            settings.threads = threads;
        };
        add(Path::reference, 0);
        for (const uint32_t threads : thread_counts)
            if (with_cpu) add(Path::cpu, threads);
        if (with_gpu) add(Path::gpu, 0);
    }
    return runs;
}

}  // namespace

Timing summarise(std::string name, std::vector<double> milliseconds) {
    std::ranges::sort(milliseconds);
    const size_t count = milliseconds.size();
    return {std::move(name), 0.5 * (milliseconds[(count - 1) / 2] + milliseconds[count / 2]),
            milliseconds[divide_rounding_up<size_t>(count * 95, 100) - 1]};
}

std::string run_label(const PathRun& run) {
    const std::string label = named(run.path).label;
    return run.path == Path::cpu ? fmt::format("{} x{}", label, run.threads) : label;
}

PathReport run_path_benchmark(const PathBenchmark& benchmark, Progress& progress) {
    PathReport report{.scene = benchmark.scene->name,
                      .triangles = benchmark.scene->count(Topology::triangles),
                      .load_seconds = benchmark.load_seconds,
                      .settings = benchmark.settings};
    const std::vector<Settings> runs = plan(benchmark, report.notes);
    FloatImage reference_picture;
    double reference_rate = 0.0;
    for (size_t i = 0; i < runs.size(); ++i) {
        progress.report("timing the paths",
                        static_cast<float>(i) / static_cast<float>(runs.size()));
        try {
            auto [run, picture] = measure(benchmark, runs[i], progress);
            if (run.path == Path::reference) {
                reference_picture = picture;
                reference_rate = run.samples_per_second;
            }
            run.difference = measure_difference(picture, reference_picture);
            if (run.difference.agrees) run.speed_up = run.samples_per_second / reference_rate;
            report.runs.push_back(std::move(run));
        } catch (const DeviceError& error) {
            if (benchmark.settings.path == Path::gpu) throw;
            report.notes.push_back(fmt::format("GPU: {}", error.what()));
        }
    }
    return report;
}

}  // namespace triptych
