#include "render/raster/rasteriser.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

#include "kernels/core/error.h"
#include "render/raster/frame_renderer.h"
#include "render/raster/lighting/scene_lighting.h"

namespace triptych::raster {
namespace {

constexpr std::array<const char*, static_cast<size_t>(Stage::count)> stage_names{
    "shadow maps", "visibility", "ambient occlusion", "shading", "translucency", "anti-aliasing"};

Box translucent_bounds(const Meshlets& meshlets) {
    Box bounds;
    for (size_t i = 0; i < meshlets.instances.size(); ++i) {
        const DrawnMesh& instance = meshlets.instances[i];
        const Box& box = meshlets.meshes[meshlets.instance_meshes[i]].bounds;
        if ((!instance.blends && !instance.transmits) || box.empty()) continue;
        for (int corner = 0; corner < 8; ++corner)
            bounds.grow(transform_point(
                instance.to_world,
                glm::mix(box.lower, box.upper, glm::bvec3(corner & 1, corner & 2, corner & 4))));
    }
    return bounds;
}

class Rasteriser final : public Backend {
public:
    explicit Rasteriser(Path path)
        : processor_(make_processor(path)), lighting_(*processor_), frames_(*processor_) {}

    void set_scene(std::shared_ptr<const Scene> scene) override {
        const Stopwatch clock;
        tables_.emplace(std::move(scene), Mipmaps::yes);
        meshlets_.emplace(tables_->scene());
        lighting_.set_scene(*tables_, *meshlets_);
        picture_ = {.bounds = tables_->scene().bounds,
                    .translucent_bounds = translucent_bounds(*meshlets_),
                    .has_layered_surfaces = std::ranges::any_of(meshlets_->instances,
                                                                [](const DrawnMesh& instance) {
                                                                    return instance.layered &&
                                                                           !instance.blends &&
                                                                           !instance.transmits;
                                                                }),
                    .call = processor_->set_scene(*tables_, *meshlets_)};
        primitives_per_frame_ = 0;
        for (const Topology topology : {Topology::points, Topology::lines, Topology::triangles})
            primitives_per_frame_ += tables_->scene().count(topology);
        build_milliseconds_ = clock.milliseconds();
    }

    void restart(const Settings& settings) override {
        if (settings.aov == Aov::cost) throw Error("the cost view needs the path tracer");
        const CameraView camera =
            camera_view(settings.camera, tables_->scene(), settings.width, settings.height);
        lighting_.set_environment(settings.environment);
        picture_.film = processor_->restart_film(settings);
        picture_.settings = settings;
        picture_.camera = camera;
        picture_.call.culling = settings.raster.culling;
        if (settings.aov == Aov::color) {
            const auto prepare = [&] {
                picture_.lighting = lighting_.prepare(settings, picture_.call, camera);
            };
            const bool limited =
                settings.threads > 0 &&
                std::cmp_less(settings.threads, tbb::this_task_arena::max_concurrency());
            limited ? tbb::task_arena(static_cast<int>(settings.threads)).execute(prepare)
                    : prepare();
        }
        stage_totals_ = processor_->finish();
        frame_count_ = 0;
        seconds_ = 0.0;
    }

    void advance(Seconds budget) override {
        const Stopwatch clock;
        while (!finished()) {
            const Stopwatch frame;
            if (picture_.settings.aov == Aov::color) {
                frames_.add_frame(picture_, frame_count_);
            } else {
                frames_.show_debug_view(picture_);
            }
            const StageMilliseconds times = processor_->finish();
            std::ranges::transform(stage_totals_, times, stage_totals_.begin(), std::plus());
            ++frame_count_;
            if (clock.elapsed() + frame.elapsed() >= budget) break;
        }
        seconds_ += clock.elapsed().count();
    }

    void resolve(const Display& display, PixelTarget target) override {
        processor_->resolve(display, target);
    }
    FloatImage read_film() override { return processor_->read_film(); }

    Statistics statistics() const override {
        Statistics statistics{.samples = static_cast<double>(frame_count_),
                              .finished = finished(),
                              .seconds = seconds_,
                              .primitives = primitives_per_frame_ * frame_count_,
                              .build_milliseconds = build_milliseconds_,
                              .memory_bytes = meshlets_->bytes() + processor_->bytes() +
                                              lighting_.bytes() + frames_.bytes()};
        for (size_t i = 0; i < stage_names.size(); ++i) {
            if (stage_totals_[i] > 0.0)
                statistics.stages.push_back(
                    {stage_names[i], stage_totals_[i] / std::max(frame_count_, 1u)});
        }
        return statistics;
    }

private:
    bool finished() const {
        return frame_count_ >= std::min(target_samples(picture_.settings), max_raster_frames);
    }

    std::optional<SceneTables> tables_;
    std::optional<Meshlets> meshlets_;
    std::unique_ptr<Processor> processor_;
    SceneLighting lighting_;
    FrameRenderer frames_;
    Picture picture_;
    uint64_t primitives_per_frame_ = 0;
    uint32_t frame_count_ = 0;
    double seconds_ = 0.0;
    double build_milliseconds_ = 0.0;
    StageMilliseconds stage_totals_{};
};

}  // namespace
}  // namespace triptych::raster

std::unique_ptr<triptych::Backend> triptych::make_rasteriser(Path path) {
    return std::make_unique<raster::Rasteriser>(path);
}
