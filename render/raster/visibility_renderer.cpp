#include "render/raster/visibility_renderer.h"

namespace triptych::raster {

VisibilityRenderer::VisibilityRenderer(std::shared_ptr<const Scene> scene,
                                       std::unique_ptr<Processor> processor, uint32_t threads)
    : tables_(std::move(scene), Mipmaps::no),
      meshlets_(tables_.scene()),
      processor_(std::move(processor)),
      call_(processor_->set_scene(tables_, meshlets_)) {
    processor_->restart_film({.width = 1, .height = 1, .threads = threads});
}

void VisibilityRenderer::draw(const CameraView& camera, Pass pass, bool culling) {
    call_.view = make_view(camera, tables_.scene().bounds);
    call_.pass = pass;
    call_.culling = culling;
    call_.target = reserve_visibility(*processor_, words_, call_.view.width, call_.view.height);
    processor_->draw(call_);
    processor_->finish();
}

double agreement(const Image<uint64_t>& keys, const Image<uint64_t>& other) {
    size_t same = 0;
    for (size_t i = 0; i < keys.pixels.size(); ++i) {
        const uint64_t a = keys.pixels[i], b = other.pixels[i];
        const bool same_primitive = a != 0 && b != 0 && static_cast<uint32_t>(a ^ b) == 0;
        same += same_primitive || std::abs(key_depth(a) - key_depth(b)) <= 1e-3f * key_depth(b);
    }
    return static_cast<double>(same) / static_cast<double>(keys.pixels.size());
}

}  // namespace triptych::raster
