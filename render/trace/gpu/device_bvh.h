#pragma once

#include "kernels/bvh/builder.h"
#include "render/scene/scene_tables.h"

namespace triptych {

/// A scene's tree on the GPU: one for everything, or one for each mesh under a tree of instances.
class DeviceBvh {
public:
    /// `device` is the uploaded form of `tables`. Throws Error if the scene is beyond its limits.
    DeviceBvh(const SceneTables& tables, const SceneView& device, cudaStream_t stream,
              const bvh::BuildOptions& options = {});

    const bvh::BvhView& view() const { return view_; }
    size_t bytes() const { return storage_.bytes(); }

private:
    bvh::BuiltTree build(const bvh::TriangleSource& source, const Box& bounds);
    bvh::BuiltTree build_two_levels(const SceneTables& tables, const SceneView& device);

    bvh::BuildOptions options_;
    cudaStream_t stream_;
    cuda::Arena storage_{size_t{1} << 18};
    bvh::BvhView view_;
};

}  // namespace triptych
