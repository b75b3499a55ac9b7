#pragma once

#include <optional>

#include "render/backend/backend.h"
#include "render/compare/difference.h"
#include "render/core/progress.h"

// Times each path and mode along one camera sweep, and checks its picture against the reference
// path's. The panel and `triptych bench` both run this.

namespace triptych {

struct Timing {
    std::string name;
    double median_ms = 0.0;
    double p95_ms = 0.0;
};

/// `milliseconds` is not empty.
Timing summarise(std::string name, std::vector<double> milliseconds);

/// The noise, relative to the picture's mean, that `seconds_to_target` refers to.
inline constexpr double target_error = 0.02;

struct PathRun {
    Path path = Path::cpu;
    Mode mode = Mode::trace;
    uint32_t threads = 0;  ///< On the CPU path.
    std::string hardware;
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t frames = 0;
    bool reduced = false;  ///< Too slow for the whole job: it ran fewer pixels or frames.
    Timing frame;
    std::vector<Timing> stages;
    double primitives_per_second = 0.0;  ///< Rays, or triangles.
    double samples_per_second = 0.0;
    std::optional<double> seconds_to_target;  ///< At full size, extrapolated from measured noise.
    double build_ms = 0.0;
    size_t memory_bytes = 0;
    Difference difference;           ///< From the reference path's picture.
    std::optional<double> speed_up;  ///< Over the reference path; withheld unless they agree.
};

/// "GPU", "CPU x16" or "Reference"
std::string run_label(const PathRun& run);

/// From a finished film to a texture that OpenGL can draw.
struct PresentRun {
    uint32_t width = 0;
    uint32_t height = 0;
    Timing timing;  ///< Named after the way the pixels travel.
};

struct PathReport {
    std::string scene;
    uint64_t triangles = 0;
    double load_seconds = 0.0;
    Settings settings;
    std::vector<PathRun> runs;
    std::vector<PresentRun> presenting;  ///< Only the window can measure these.
    std::vector<std::string> notes;      ///< What could not run, and why.
};

struct PathBenchmark {
    std::shared_ptr<const Scene> scene;
    double load_seconds = 0.0;
    Settings settings;  ///< `samples` is per frame. A named path or thread count limits the runs.
    std::vector<Mode> modes{Mode::trace, Mode::raster};
    Seconds time_per_run{1.5};
};

/// Throws Error or Cancelled.
PathReport run_path_benchmark(const PathBenchmark& benchmark, Progress& progress);

}  // namespace triptych
