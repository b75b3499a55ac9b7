#pragma once

#include <embree4/rtcore.h>

#include <atomic>
#include <memory>
#include <span>

#include "kernels/trace/hit_filter.h"
#include "render/trace/tree_plan.h"

namespace triptych {

/// The CPU path's side of the rays-in, hits-out seam. Embree builds and walks the tree, but the
/// triangles are tested as on the GPU: Embree's own test, even its robust one, lets about one in a
/// thousand of the rays aimed at a vertex through. Any number of threads may trace at once.
class EmbreeScene {
public:
    /// Builds on the caller's oneTBB arena. `tables` must outlive this.
    explicit EmbreeScene(const SceneTables& tables);

    /// Camera and probe rays should be neighbours, since they are traced in packets.
    void intersect(std::span<const Ray> rays, RayKind kind, std::span<Hit> hits) const;
    bool occluded(const Ray& ray) const;

    size_t bytes() const { return static_cast<size_t>(bytes_.load()); }

    /// The triangles of one of the plan's parts, as Embree's callbacks get them.
    struct Part {
        std::vector<PackedTriangle> triangles;
        float margin = 0.0f;  ///< Around each box.
    };

private:
    struct Release {
        void operator()(RTCDevice device) const { rtcReleaseDevice(device); }
        void operator()(RTCScene scene) const { rtcReleaseScene(scene); }
        void operator()(RTCGeometry geometry) const { rtcReleaseGeometry(geometry); }
    };
    using ScenePointer = std::unique_ptr<RTCSceneTy, Release>;
    using GeometryPointer = std::unique_ptr<RTCGeometryTy, Release>;

    ScenePointer build_part(const bvh::TreePlan::Part& planned, Part& part);
    ScenePointer build_top(const bvh::TreePlan& plan, std::span<const ScenePointer> parts);
    void throw_if_failed() const;

    SceneView view_;
    std::vector<Part> parts_;
    std::vector<uint32_t> first_triangles_;  ///< Of each placement.
    std::atomic<int64_t> bytes_{0};
    std::unique_ptr<RTCDeviceTy, Release> device_;
    ScenePointer scene_;
};

}  // namespace triptych
