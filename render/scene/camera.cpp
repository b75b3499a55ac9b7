#include "render/scene/camera.h"

#include <algorithm>

#include "kernels/core/error.h"
#include "render/scene/lamps.h"
#include "render/scene/scene.h"

namespace triptych {
namespace {

struct Axes {
    DVec3 right, up, forward;
};

Axes view_axes(DVec3 line_of_sight, DVec3 up_hint) {
    const DVec3 forward = glm::normalize(line_of_sight);
    DVec3 right = glm::cross(forward, up_hint);
    // Looking along the up axis leaves the roll open: keep +X to the right, as a plan does.
    if (glm::length(right) < 1e-9)
        right = std::abs(forward.x) < 0.5 ? DVec3(1, 0, 0) : DVec3(0, 0, 1);
    right = glm::normalize(right);
    return {right, glm::cross(right, forward), forward};
}

double half_height(double fov_degrees) {
    return std::tan(glm::radians(fov_degrees) / 2.0);
}

bool has_lamp(const Scene& scene) {
    return std::ranges::any_of(scene.materials, is_lamp);
}

/// From the target towards the eye. Flat models, such as signs and charts, are met face on, and so
/// is a scene with its own lamps: it is most likely a room that is open at the front.
DVec3 viewing_side(const Scene& scene, DVec3 extent, UpAxis up) {
    constexpr double flatness = 0.12;
    const bool y_up = up == UpAxis::y;
    const DVec3 front = y_up ? DVec3(0, 0, 1) : DVec3(0, -1, 0);
    const double depth = y_up ? extent.z : extent.y;
    const double height = y_up ? extent.y : extent.z;
    const bool is_tall = height > 0.25 * depth;
    if (depth < flatness * std::min(extent.x, height) || (is_tall && has_lamp(scene))) return front;
    if (extent.x < flatness * std::min(depth, height)) return {1, 0, 0};
    return glm::normalize(front + DVec3(0.45, 0, 0) + 0.35 * up_vector(up));
}

}  // namespace

DVec3 up_vector(UpAxis axis) {
    return axis == UpAxis::y ? DVec3(0, 1, 0) : DVec3(0, 0, 1);
}

Camera frame_scene(const Scene& scene, UpAxis up, double aspect, double fov_degrees) {
    constexpr double margin = 1.08;
    const bool has_size = scene.bounds.diagonal() > 0.0f;
    const DVec3 extent = has_size ? DVec3(scene.bounds.extent()) : DVec3(1.0);
    const DVec3 centre = scene.bounds.empty() ? DVec3(0.0) : DVec3(scene.bounds.centre());
    const DVec3 side = viewing_side(scene, extent, up);
    const Axes axes = view_axes(-side, up_vector(up));

    const double slope = half_height(fov_degrees) / margin;
    double distance = 0.0;
    for (int i = 0; i < 8; ++i) {
        const DVec3 corner = extent * (DVec3(i & 1, (i >> 1) & 1, i >> 2) - 0.5);
        const double across = std::max(std::abs(glm::dot(corner, axes.right)) / aspect,
                                       std::abs(glm::dot(corner, axes.up)));
        distance = std::max(distance, glm::dot(corner, side) + across / slope);
    }
    const DVec3 target = scene.origin + centre;
    return {.eye = target + side * distance,
            .target = target,
            .up = up_vector(up),
            .fov_degrees = fov_degrees};
}

Camera default_camera(const Scene& scene, UpAxis up, double aspect) {
    return scene.cameras.empty() ? frame_scene(scene, up, aspect) : scene.cameras.front().camera;
}

CameraView camera_view(const Camera& camera, const Scene& scene, uint32_t width, uint32_t height) {
    const double distance = glm::distance(camera.eye, camera.target);
    if (!(distance > 0.0)) throw Error("the camera's eye and target are the same point");
    const Axes axes = view_axes(camera.target - camera.eye, camera.up);
    const double half = half_height(camera.fov_degrees) * (camera.orthographic ? distance : 1.0);
    return {.eye = Vec3(camera.eye - scene.origin),
            .right = Vec3(axes.right),
            .up = Vec3(axes.up),
            .forward = Vec3(axes.forward),
            .half_extent = Vec2(half * width / height, half),
            .width = width,
            .height = height,
            .orthographic = camera.orthographic,
            .lens_radius = static_cast<float>(camera.lens_radius),
            .focus_distance = static_cast<float>(distance)};
}

}  // namespace triptych
