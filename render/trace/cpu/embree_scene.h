#pragma once

#include <embree4/rtcore.h>

#include <atomic>
#include <memory>
#include <span>

#include "kernels/trace/hit_filter.h"
#include "render/scene/scene_tables.h"

namespace triptych {

/// The CPU path's side of the rays-in, hits-out seam. Any number of threads may trace at once.
class EmbreeScene {
public:
    /// Builds on the caller's oneTBB arena. `tables` must outlive this.
    explicit EmbreeScene(const SceneTables& tables);

    /// Camera and probe rays should be neighbours, since they are traced in packets.
    void intersect(std::span<const Ray> rays, RayKind kind, std::span<Hit> hits) const;
    bool occluded(const Ray& ray) const;

    size_t bytes() const { return static_cast<size_t>(bytes_.load()); }

private:
    struct Release {
        void operator()(RTCDevice device) const { rtcReleaseDevice(device); }
        void operator()(RTCScene scene) const { rtcReleaseScene(scene); }
        void operator()(RTCGeometry geometry) const { rtcReleaseGeometry(geometry); }
    };
    using ScenePointer = std::unique_ptr<RTCSceneTy, Release>;
    using GeometryPointer = std::unique_ptr<RTCGeometryTy, Release>;

    ScenePointer new_scene() const;
    GeometryPointer new_triangles(const Mesh& mesh, const Affine& transform,
                                  bool alpha_tested) const;
    void add_flattened(const Scene& scene);
    void add_instanced(const Scene& scene);
    void throw_if_failed() const;
    Hit intersect_one(const Ray& ray) const;
    void intersect_packet(std::span<const Ray> rays, RayKind kind, std::span<Hit> hits) const;
    uint32_t triangle_number(uint32_t instance_id, uint32_t geometry_id, uint32_t primitive) const;

    SceneView view_;
    bool culls_ = false;
    std::atomic<int64_t> bytes_{0};
    std::unique_ptr<RTCDeviceTy, Release> device_;
    ScenePointer scene_;
};

}  // namespace triptych
