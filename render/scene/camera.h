#pragma once

#include "kernels/scene/camera.h"

namespace triptych {

struct Scene;

enum class UpAxis : uint8_t { y, z };

/// A viewpoint in the file's own coordinates.
struct Camera {
    DVec3 eye{0.0, 0.0, 1.0};
    DVec3 target{0.0};
    DVec3 up{0.0, 1.0, 0.0};    ///< Need not be perpendicular to the line of sight.
    double fov_degrees = 45.0;  ///< Vertical.
    bool orthographic = false;  ///< Then the view is as tall as it would be at the target.
    double lens_radius = 0.0;   ///< Zero for a pinhole. The target is in focus.

    bool operator==(const Camera&) const = default;
};

DVec3 up_vector(UpAxis axis);

/// A three-quarter view that fits the whole scene into a picture of the given width over height.
Camera frame_scene(const Scene& scene, UpAxis up, double aspect, double fov_degrees = 45.0);

/// The file's first camera, else frame_scene().
Camera default_camera(const Scene& scene, UpAxis up, double aspect);

/// The camera as kernels use it. Throws Error if the eye is at the target.
CameraView camera_view(const Camera& camera, const Scene& scene, uint32_t width, uint32_t height);

}  // namespace triptych
