#pragma once

#include "kernels/core/ray.h"

namespace triptych {

/// A camera in the scene's recentred coordinates. Film positions are in pixels from the top left
/// corner, so the first pixel's centre is (0.5, 0.5).
struct CameraView {
    Vec3 eye{0.0f};
    Vec3 right{1.0f, 0.0f, 0.0f};
    Vec3 up{0.0f, 1.0f, 0.0f};
    Vec3 forward{0.0f, 0.0f, -1.0f};
    Vec2 half_extent{1.0f};  ///< Of the film: at unit distance, or in world units if orthographic.
    uint32_t width = 0;
    uint32_t height = 0;
    bool orthographic = false;
    float lens_radius = 0.0f;
    float focus_distance = 1.0f;
};

/// The ray through a film position and a point on the unit disk of the lens.
TRIPTYCH_HOST_DEVICE inline Ray camera_ray(const CameraView& camera, Vec2 film,
                                           Vec2 lens = Vec2(0.0f)) {
    const float x = (2.0f * film.x / static_cast<float>(camera.width) - 1.0f);
    const float y = (1.0f - 2.0f * film.y / static_cast<float>(camera.height));
    const Vec3 across =
        camera.right * (x * camera.half_extent.x) + camera.up * (y * camera.half_extent.y);
    if (camera.orthographic) return {.origin = camera.eye + across, .direction = camera.forward};

    const Vec3 on_lens = (camera.right * lens.x + camera.up * lens.y) * camera.lens_radius;
    return {.origin = camera.eye + on_lens,
            .direction = glm::normalize(camera.forward + across - on_lens / camera.focus_distance)};
}

}  // namespace triptych
