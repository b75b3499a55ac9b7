#include "render/backend/paths.h"

#include <fmt/format.h>
#include <tbb/info.h>

#include <fstream>

#include "kernels/core/error.h"
#include "render/denoise/denoising_tracer.h"
#include "render/raster/rasteriser.h"
#include "render/trace/reference/reference_tracer.h"
#include "render/trace/tracers.h"
#if TRIPTYCH_CUDA
#include "render/backend/gpu/probe_gpu.h"
#endif

namespace triptych {
namespace {

std::string processor_name() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        const size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != line.npos) return line.substr(colon + 2);
    }
    return "CPU";
}

std::unique_ptr<Backend> make_tracer(Path path) {
#if TRIPTYCH_CUDA
    if (path == Path::gpu) return make_gpu_tracer();
#endif
    if (path == Path::reference) return std::make_unique<ReferenceTracer>();
    return make_cpu_tracer();
}

}  // namespace

PathStatus probe_path(Path path) {
    if (path == Path::gpu) {
#if TRIPTYCH_CUDA
        return probe_gpu();
#else
        return {false, "this build has no CUDA"};
#endif
    }
    if (path == Path::reference) return {true, processor_name() + ", 1 thread"};
    const int threads = tbb::info::default_concurrency();
    return {true,
            fmt::format("{}, {} thread{}", processor_name(), threads, threads == 1 ? "" : "s")};
}

PathChoice choose_path(Path requested) {
    if (requested == Path::cpu || requested == Path::reference) return {requested};
    const PathStatus gpu = probe_path(Path::gpu);
    if (gpu.available) return {Path::gpu};
    if (requested == Path::gpu) throw DeviceError("the GPU path cannot run: " + gpu.description);
    return {Path::cpu, gpu.description};
}

std::unique_ptr<Backend> make_backend(Path path, Mode mode) {
    path = choose_path(path).path;
    if (mode == Mode::raster) return make_rasteriser(path);
    return with_denoising(make_tracer(path));
}

FloatImage render_film(std::shared_ptr<const Scene> scene, const Settings& settings) {
    const std::unique_ptr<Backend> backend = make_backend(settings.path, settings.mode);
    backend->set_scene(std::move(scene));
    backend->restart(settings);
    while (!backend->statistics().finished) backend->advance(Seconds(1.0));
    return backend->read_film();
}

}  // namespace triptych
