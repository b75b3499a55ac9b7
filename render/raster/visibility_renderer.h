#pragma once

#include "render/raster/processor.h"

namespace triptych::raster {

/// The visibility stage by itself, for benchmarks and tests: depth and id, with no shading.
class VisibilityRenderer {
public:
    /// Zero threads takes every core.
    VisibilityRenderer(std::shared_ptr<const Scene> scene, std::unique_ptr<Processor> processor,
                       uint32_t threads = 0);

    /// Clears, transforms and draws, and waits until that is done.
    void draw(const CameraView& camera, Pass pass = Pass::geometry, bool culling = true);
    void forget_history() { processor_->forget_history(); }

    /// Of the last picture: see fragment_key().
    Image<uint64_t> keys() { return read_keys(*processor_, call_.target, call_.view); }
    const View& view() const { return call_.view; }
    size_t bytes() const { return meshlets_.bytes() + processor_->bytes() + words_.bytes(); }

private:
    SceneTables tables_;
    Meshlets meshlets_;
    std::unique_ptr<Processor> processor_;
    Array<uint32_t> words_;
    DrawCall call_;
};

/// The share of pixels where both pictures show nothing, the same primitive, or the same depth to
/// a part in a thousand.
double agreement(const Image<uint64_t>& keys, const Image<uint64_t>& other);

}  // namespace triptych::raster
