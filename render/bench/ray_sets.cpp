#include "render/bench/ray_sets.h"

#include <tbb/parallel_for.h>

#include "kernels/core/frame.h"
#include "kernels/sampling/hash.h"
#include "kernels/sampling/warp.h"
#include "kernels/scene/surface.h"

namespace triptych {

std::vector<Ray> primary_rays(const CameraView& camera) {
    constexpr uint32_t tile_width = 8;
    constexpr uint32_t tile_height = 4;
    std::vector<Ray> rays(size_t{camera.width} * camera.height);
    tbb::parallel_for(0u, camera.height, tile_height, [&](uint32_t top) {
        Ray* next = &rays[size_t{top} * camera.width];
        for (uint32_t left = 0; left < camera.width; left += tile_width) {
            for (uint32_t y = top; y < std::min(top + tile_height, camera.height); ++y) {
                for (uint32_t x = left; x < std::min(left + tile_width, camera.width); ++x)
                    *next++ = camera_ray(camera, Vec2(x, y) + 0.5f);
            }
        }
    });
    return rays;
}

std::vector<Ray> bounce_rays_from(const SceneView& scene, std::span<const Ray> rays,
                                  std::span<const Hit> hits, float offset, uint32_t seed) {
    std::vector<uint32_t> sources;
    for (uint32_t i = 0; i < hits.size(); ++i) {
        if (hits[i].found()) sources.push_back(i);
    }
    std::vector<Ray> bounced(sources.size());
    tbb::parallel_for(size_t{0}, sources.size(), [&](size_t i) {
        const Hit& hit = hits[sources[i]];
        const TriangleRef triangle = triangle_in(scene, hit.triangle);
        const Corners corners = world_corners(triangle);
        Vec3 normal = front_normal(triangle, corners);
        if (glm::dot(normal, rays[sources[i]].direction) > 0.0f) normal = -normal;
        const uint32_t random = hash(seed, sources[i]);
        const Vec3 local =
            square_to_cosine_hemisphere({to_unit_float(random), to_unit_float(hash(random))});
        bounced[i] = {.origin = corners.at(hit.barycentrics) + normal * offset,
                      .direction = frame_around(normal).to_world(local)};
    });
    return bounced;
}

}  // namespace triptych
