#include "render/compare/pixel_path.h"

#include "render/trace/reference/reference_tracer.h"

namespace triptych {

std::vector<Bounce> PixelPathLister::list(const std::shared_ptr<const Scene>& scene,
                                          Settings settings, glm::uvec2 pixel, uint32_t sample) {
    const std::scoped_lock lock(mutex_);
    if (scene != scene_) {
        scene_ = nullptr;
        tracer_ = std::make_unique<ReferenceTracer>();
        tracer_->set_scene(scene);
        scene_ = scene;
    }
    auto& tracer = static_cast<ReferenceTracer&>(*tracer_);
    settings.mode = Mode::trace;
    settings.aov = Aov::color;
    tracer.restart(settings);

    std::vector<Bounce> steps;
    for (const reference::PathVertex& vertex : tracer.list_path(pixel.x, pixel.y, sample)) {
        const bool escapes = vertex.triangle == no_triangle;
        steps.push_back({.surface = escapes ? "" : scene->material_names[vertex.material],
                         .escapes = escapes,
                         .transmitted = vertex.transmitted,
                         .position = vertex.position + (escapes ? DVec3(0.0) : scene->origin),
                         .throughput = vertex.throughput,
                         .radiance = vertex.radiance});
    }
    return steps;
}

}  // namespace triptych
