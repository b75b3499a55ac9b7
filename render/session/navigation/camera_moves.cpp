#include "render/session/navigation/camera_moves.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "render/scene/scene.h"

namespace triptych {
namespace {

struct Basis {
    DVec3 right, up, forward;
    double distance;  ///< To the target.
    double height;    ///< Of the picture, at that distance.

    DVec3 across(DVec2 screen) const { return (right * screen.x - up * screen.y) * height; }
};

Basis basis_of(const Camera& camera) {
    const CameraView view = camera_view(camera, Scene(), 1, 1);
    const double distance = glm::distance(camera.eye, camera.target);
    return {glm::normalize(DVec3(view.right)), glm::normalize(DVec3(view.up)),
            (camera.target - camera.eye) / distance, distance,
            2.0 * distance * std::tan(glm::radians(camera.fov_degrees) / 2.0)};
}

Camera turn_about(Camera camera, DVec3 centre, UpAxis up, DVec2 radians) {
    constexpr double quarter_turn = std::numbers::pi / 2.0;
    const Basis basis = basis_of(camera);
    const DVec3 vertical = up_vector(up);
    const double elevation = std::asin(std::clamp(glm::dot(basis.forward, vertical), -1.0, 1.0));
    const double wanted = std::clamp(elevation - radians.y, -quarter_turn, quarter_turn);
    const glm::dquat turn =
        glm::angleAxis(-radians.x, vertical) * glm::angleAxis(wanted - elevation, basis.right);
    camera.eye = centre + turn * (camera.eye - centre);
    camera.target = centre + turn * (camera.target - centre);
    // At a pole the vertical axis no longer says which way the picture is turned.
    camera.up = std::abs(wanted) > quarter_turn - 1e-3 ? turn * basis.up : vertical;
    return camera;
}

Camera moved(Camera camera, DVec3 offset) {
    camera.eye += offset;
    camera.target += offset;
    return camera;
}

}  // namespace

Camera orbit(const Camera& camera, UpAxis up, DVec2 radians) {
    return turn_about(camera, camera.target, up, radians);
}

Camera look_around(const Camera& camera, UpAxis up, DVec2 radians) {
    return turn_about(camera, camera.eye, up, radians);
}

Camera pan(Camera camera, DVec2 drag) {
    return moved(camera, -basis_of(camera).across(drag));
}

Camera zoom(Camera camera, DVec2 anchor, double factor) {
    const Basis basis = basis_of(camera);
    // Beyond these the eye and the target could no longer be told apart, or would overflow.
    const double nearest = std::max(1e-11 * glm::length(camera.target), 1e-15);
    factor = std::clamp(basis.distance * factor, nearest, 1e15) / basis.distance;
    const DVec3 fixed = camera.target + basis.across(anchor);
    camera.eye = glm::mix(fixed, camera.eye, factor);
    camera.target = glm::mix(fixed, camera.target, factor);
    return camera;
}

Camera fly(Camera camera, UpAxis up, DVec3 step) {
    const Basis basis = basis_of(camera);
    return moved(camera, basis.right * step.x + up_vector(up) * step.y + basis.forward * step.z);
}

Camera pivot_on(Camera camera, DVec3 point) {
    if (camera.orthographic) return moved(camera, point - camera.target);
    if (point != camera.eye) camera.target = point;
    return camera;
}

Camera view_from(Camera camera, UpAxis up, Side side, bool opposite) {
    const DVec3 right(1.0, 0.0, 0.0);
    const DVec3 front = glm::cross(right, up_vector(up));
    const DVec3 direction = side == Side::front   ? front
                            : side == Side::right ? right
                                                  : up_vector(up);
    const double sign = opposite ? -1.0 : 1.0;
    camera.eye = camera.target + direction * (sign * glm::distance(camera.eye, camera.target));
    camera.up = side == Side::top ? -sign * front : up_vector(up);
    return camera;
}

Camera fit_sphere(Camera camera, DVec3 centre, double radius, double aspect) {
    const Basis basis = basis_of(camera);
    if (!(radius > 0.0)) return moved(camera, centre - camera.target);
    const double slope = 0.5 * basis.height / basis.distance * std::min(1.0, aspect);
    camera.target = centre;
    camera.eye = centre - basis.forward * (radius / std::sin(std::atan(slope)));
    return camera;
}

std::optional<DVec2> project(const Camera& camera, DVec3 point) {
    const Basis basis = basis_of(camera);
    const DVec3 offset = point - camera.eye;
    const double depth = glm::dot(offset, basis.forward);
    if (depth <= 0.0) return std::nullopt;
    const double height = basis.height * (camera.orthographic ? 1.0 : depth / basis.distance);
    return DVec2(glm::dot(offset, basis.right), -glm::dot(offset, basis.up)) / height;
}

}  // namespace triptych
