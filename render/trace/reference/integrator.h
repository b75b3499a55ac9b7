#pragma once

#include <random>

#include "kernels/trace/hit_filter.h"
#include "kernels/trace/path.h"
#include "render/lighting/emitters.h"
#include "render/trace/reference/plain_bvh.h"

namespace triptych::reference {

/// One step of a path, for people who want to see where a pixel's light came from.
struct PathVertex {
    uint32_t triangle = no_triangle;  ///< no_triangle where the path left the scene.
    uint32_t instance = 0;
    uint32_t material = 0;
    DVec3 position{0.0};    ///< In world coordinates; the direction, where the path left.
    Vec3 throughput{1.0f};  ///< On arrival.
    Vec3 radiance{0.0f};    ///< What this vertex added to the sample.
    bool transmitted = false;
};

/// A path tracer to check by eye. It shares the definitions of materials and lights with the fast
/// paths, and nothing else: its geometry, random numbers, choice of lights and loop are its own.
class Integrator {
public:
    explicit Integrator(const SceneView& scene);

    /// Takes the camera, the environment, the seed and the limits from `context`.
    void restart(const TraceContext& context) { context_ = context; }

    /// Radiance and coverage. Appends the path to `log`, if given.
    Vec4 sample_pixel(uint32_t x, uint32_t y, uint32_t sample,
                      std::vector<PathVertex>* log = nullptr);

    /// A debug view's value at the pixel centre.
    Vec4 probe_pixel(uint32_t x, uint32_t y, Aov aov);

    Hit trace(const Ray& ray, RayKind kind = RayKind::scattered);

    uint64_t rays() const { return rays_; }
    size_t bytes() const { return bvh_.bytes(); }

private:
    struct Vertex;

    float random();
    Vec2 random_2d();
    Vec3 light_from_emitter(const Vertex& vertex);
    Vec3 light_from_environment(const Vertex& vertex);
    Vec3 light_from_punctual(const Vertex& vertex);
    Vec3 arriving(const Vertex& vertex, DVec3 direction, double distance);
    Vec3 emitted(const Surface& surface, const Ray& ray, const Hit& hit, float scatter_pdf) const;
    double emitter_pdf(size_t emitter, DVec3 direction, double distance) const;

    SceneView scene_;
    TraceContext context_;
    PlainBvh bvh_;
    std::vector<Emitter> emitters_;
    std::vector<double> emitter_sums_;  ///< Running totals of intensity.
    std::linear_congruential_engine<uint64_t, 6364136223846793005u, 1442695040888963407u, 0>
        engine_;
    uint64_t rays_ = 0;
};

}  // namespace triptych::reference
