#include "render/raster/gpu/gpu_processor.h"

#include <optional>

#include "kernels/cuda/stage_timer.h"
#include "kernels/raster/gpu/gpu_passes.h"
#include "kernels/raster/gpu/gpu_visibility.h"
#include "render/backend/gpu/device_film.h"
#include "render/scene/gpu/device_scene.h"

namespace triptych::raster {
namespace {

class GpuProcessor final : public Processor {
public:
    explicit GpuProcessor(GpuTuning tuning) : visibility_(tuning) {}

    DrawCall set_scene(const SceneTables& tables, const Meshlets& meshlets) override {
        visibility_.forget_history();
        geometry_ = cuda::Arena();
        scene_.emplace(tables);
        return {.geometry = meshlets.geometry(geometry_), .scene = scene_->view()};
    }

    std::shared_ptr<void> allocate(size_t bytes) override {
        const auto buffer = std::make_shared<cuda::Buffer<std::byte>>(bytes);
        return {buffer, buffer->data()};
    }

    void clear(void* memory, size_t bytes) override {
        cuda::check(cudaMemsetAsync(memory, 0, bytes, stream_));
    }

    void copy(void* to, const void* from, size_t bytes) override {
        cuda::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_));
        stream_.synchronize();
    }

    bool interleaves_keys() const override { return true; }

    void draw(const DrawCall& call) override { visibility_.draw(call, stream_); }
    void forget_history() override { visibility_.forget_history(); }
    void run(const PixelPass& pass, const Rect& area) override { launch_pass(pass, area, stream_); }

    void begin_stage(Stage stage) override {
        timer_.begin(static_cast<size_t>(stage), stream_);
        timing_ = true;
    }

    StageMilliseconds finish() override {
        if (std::exchange(timing_, false)) timer_.end(stream_);
        stream_.synchronize();
        timer_.collect();
        StageMilliseconds times;
        std::ranges::copy(timer_.milliseconds(), times.begin());
        timer_.reset();
        return times;
    }

    FilmView restart_film(const Settings& settings) override {
        film_.restart(settings, stream_);
        return film_.view();
    }

    void resolve(const Display& display, PixelTarget target) override {
        film_.resolve(display, target, stream_);
    }

    FloatImage read_film() override { return film_.read(); }

    size_t bytes() const override {
        return (scene_ ? scene_->bytes() : 0) + geometry_.bytes() + visibility_.bytes() +
               film_.bytes();
    }

private:
    cuda::Stream stream_;
    cuda::StageTimer timer_{static_cast<size_t>(Stage::count)};
    bool timing_ = false;
    std::optional<DeviceScene> scene_;
    cuda::Arena geometry_;
    GpuVisibility visibility_;
    DeviceFilm film_;
};

}  // namespace

std::unique_ptr<Processor> make_gpu_processor(GpuTuning tuning) {
    return std::make_unique<GpuProcessor>(tuning);
}

}  // namespace triptych::raster
