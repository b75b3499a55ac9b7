#include "render/raster/processor.h"

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include "kernels/core/error.h"
#include "render/backend/host_film.h"
#include "render/core/large_vector.h"
#include "render/core/placement.h"
#include "render/raster/cpu/cpu_passes.h"
#include "render/raster/cpu/cpu_visibility.h"
#include "render/raster/reference/reference_passes.h"
#include "render/raster/reference/reference_visibility.h"

#if TRIPTYCH_CUDA
#include "render/raster/gpu/gpu_processor.h"
#endif

namespace triptych::raster {
namespace {

/// What the CPU and reference paths have in common.
class HostProcessor : public Processor {
public:
    DrawCall set_scene(const SceneTables& tables, const Meshlets& meshlets) override {
        meshlets_ = &meshlets;
        return {.geometry = meshlets.geometry(InPlace()), .scene = tables.view()};
    }

    std::shared_ptr<void> allocate(size_t bytes) override {
        static constexpr std::align_val_t cache_line{64};
        void* memory = operator new(bytes, cache_line);
        prefer_large_pages(memory, bytes);
        return {memory, [](void* block) { operator delete(block, cache_line); }};
    }

    void clear(void* memory, size_t bytes) override { std::memset(memory, 0, bytes); }
    void copy(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
    bool interleaves_keys() const override { return false; }

    void begin_stage(Stage stage) override {
        if (stage_ != Stage::count) times_[static_cast<size_t>(stage_)] += watch_.milliseconds();
        stage_ = stage;
        watch_ = {};
    }

    StageMilliseconds finish() override {
        begin_stage(Stage::count);
        return std::exchange(times_, {});
    }

    FilmView restart_film(const Settings& settings) override {
        film_.restart(settings);
        const int threads = thread_count(settings);
        if (!arena_.is_active() || arena_.max_concurrency() != threads) {
            arena_.terminate();
            arena_.initialize(threads);
        }
        return film_.view();
    }

    void resolve(const Display& display, PixelTarget target) override {
        arena_.execute([&] { film_.resolve(display, target); });
    }

    FloatImage read_film() override { return film_.read(); }
    size_t bytes() const override { return film_.bytes(); }

protected:
    virtual int thread_count(const Settings& settings) const = 0;
    const Meshlets& meshlets() const { return *meshlets_; }
    tbb::task_arena& arena() { return arena_; }

private:
    const Meshlets* meshlets_ = nullptr;
    tbb::task_arena arena_;
    HostFilm film_;
    Stage stage_ = Stage::count;
    Stopwatch watch_;
    StageMilliseconds times_{};
};

class CpuProcessor final : public HostProcessor {
public:
    void draw(const DrawCall& call) override {
        arena().execute([&] { visibility_.draw(meshlets(), call); });
    }

    void run(const PixelPass& pass, const Rect& area) override {
        arena().execute([&] { run_on_cpu(pass, area); });
    }

    size_t bytes() const override { return HostProcessor::bytes() + visibility_.bytes(); }

private:
    int thread_count(const Settings& settings) const override {
        const int cores = tbb::info::default_concurrency();
        return settings.threads == 0
                   ? cores
                   : static_cast<int>(std::min<uint32_t>(settings.threads, cores));
    }

    CpuVisibility visibility_;
};

class ReferenceProcessor final : public HostProcessor {
public:
    void draw(const DrawCall& call) override { draw_reference(meshlets(), call); }
    void run(const PixelPass& pass, const Rect& area) override { run_reference(pass, area); }

private:
    int thread_count(const Settings& /*settings*/) const override { return 1; }
};

}  // namespace

std::unique_ptr<Processor> make_processor(Path path) {
    if (path == Path::cpu) return std::make_unique<CpuProcessor>();
    if (path == Path::reference) return std::make_unique<ReferenceProcessor>();
#if TRIPTYCH_CUDA
    return make_gpu_processor({});
#else
    throw Error("this build has no GPU path");
#endif
}

Image<uint64_t> read_keys(Processor& processor, VisibilityBuffer buffer, const View& view) {
    std::vector<uint32_t> words(2 * buffer.layout.size());
    processor.copy(words.data(), buffer.words, words.size() * sizeof(uint32_t));
    buffer.words = words.data();
    Image<uint64_t> keys(view.width, view.height);
    for (int32_t y = 0; y < view.height; ++y) {
        for (int32_t x = 0; x < view.width; ++x)
            keys.at(x, y) = buffer.key(buffer.layout.index(x, y));
    }
    return keys;
}

}  // namespace triptych::raster
