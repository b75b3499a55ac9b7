#include "render/trace/reference/plain_bvh.h"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/core/error.h"
#include "kernels/scene/surface.h"

namespace triptych::reference {
namespace {

constexpr uint32_t max_triangles = 100'000'000;
constexpr size_t leaf_size = 2;

/// Boxes and triangles are widened by this much of their size, far more than double precision
/// loses, so that no ray slips between neighbours.
constexpr double slack = 1e-10;

double longest_side(DVec3 v) {
    return std::max({v.x, v.y, v.z});
}

DVec3 centre_of(const Triangle& triangle) {
    return 0.5 * (glm::min(triangle.a, glm::min(triangle.b, triangle.c)) +
                  glm::max(triangle.a, glm::max(triangle.b, triangle.c)));
}

/// Where the ray enters the box, or infinity.
double box_entry(DVec3 lower, DVec3 upper, const Ray& ray) {
    double entry = 0.0;
    double exit = infinity;
    for (int axis = 0; axis < 3; ++axis) {
        const double inverse = 1.0 / ray.direction[axis];
        const double first = (lower[axis] - ray.origin[axis]) * inverse;
        const double second = (upper[axis] - ray.origin[axis]) * inverse;
        entry = std::max(entry, std::min(first, second));
        exit = std::min(exit, std::max(first, second));
    }
    return entry <= exit * (1.0 + slack) ? entry : infinity;
}

/// Moeller and Trumbore 1997.
Hit hit_triangle(const Triangle& triangle, const Ray& ray) {
    const DVec3 along_b = triangle.b - triangle.a;
    const DVec3 along_c = triangle.c - triangle.a;
    const DVec3 from_a = ray.origin - triangle.a;
    const DVec3 p = glm::cross(ray.direction, along_c);
    const DVec3 q = glm::cross(from_a, along_b);
    const double determinant = glm::dot(along_b, p);
    const double u = glm::dot(from_a, p) / determinant;
    const double v = glm::dot(ray.direction, q) / determinant;
    const double t = glm::dot(along_c, q) / determinant;
    if (!(u >= -slack && v >= -slack && u + v <= 1.0 + slack && t > 0.0)) return {};
    return {&triangle, t, {u, v}};
}

}  // namespace

PlainBvh::PlainBvh(const SceneView& scene) {
    if (scene.triangle_count > max_triangles) {
        throw Error(
            fmt::format("the reference tracer takes at most {} triangles, and this scene draws {}",
                        max_triangles, scene.triangle_count));
    }
    for (uint32_t i = 0; i < scene.triangle_count; ++i) {
        const Corners corners = world_corners(triangle_in(scene, i));
        const Triangle triangle{corners.a, corners.b, corners.c, i};
        if (glm::cross(triangle.b - triangle.a, triangle.c - triangle.a) != DVec3(0.0))
            triangles_.push_back(triangle);
    }
    if (triangles_.empty()) return;
    nodes_.emplace_back();
    build(0, triangles_);
}

void PlainBvh::build(uint32_t node, std::span<Triangle> triangles) {
    Node bounds, centres;
    for (const Triangle& triangle : triangles) {
        bounds.lower =
            glm::min(glm::min(bounds.lower, triangle.a), glm::min(triangle.b, triangle.c));
        bounds.upper =
            glm::max(glm::max(bounds.upper, triangle.a), glm::max(triangle.b, triangle.c));
        centres.lower = glm::min(centres.lower, centre_of(triangle));
        centres.upper = glm::max(centres.upper, centre_of(triangle));
    }
    const double margin = slack * longest_side(bounds.upper - bounds.lower);
    nodes_[node] = {bounds.lower - margin, bounds.upper + margin,
                    static_cast<uint32_t>(triangles.data() - triangles_.data()),
                    static_cast<uint32_t>(triangles.size())};
    if (triangles.size() <= leaf_size) return;

    // Split in the middle of the longest axis.
    const DVec3 spread = centres.upper - centres.lower;
    const int axis =
        spread.x == longest_side(spread) ? 0 : (spread.y == longest_side(spread) ? 1 : 2);
    const double middle = centres.lower[axis] + 0.5 * spread[axis];
    const auto is_below = [&](const Triangle& triangle) {
        return centre_of(triangle)[axis] < middle;
    };
    size_t count = std::partition(triangles.begin(), triangles.end(), is_below) - triangles.begin();
    if (count == 0 || count == triangles.size()) count = triangles.size() / 2;

    const auto children = static_cast<uint32_t>(nodes_.size());
    nodes_[node].first = children;
    nodes_[node].count = 0;
    nodes_.resize(children + 2);
    build(children, triangles.first(count));
    build(children + 1, triangles.subspan(count));
}

Hit PlainBvh::intersect(const Ray& ray, const std::function<bool(const Hit&)>& counts) const {
    Hit nearest{.t = ray.t_max};
    if (!nodes_.empty()) visit(nodes_[0], ray, counts, nearest);
    return nearest;
}

void PlainBvh::visit(const Node& node, const Ray& ray,
                     const std::function<bool(const Hit&)>& counts, Hit& nearest) const {
    if (node.count > 0) {
        for (const Triangle& triangle : std::span(triangles_).subspan(node.first, node.count)) {
            Hit hit = hit_triangle(triangle, ray);
            hit.tests = ++nearest.tests;
            if (hit.t < nearest.t && (!counts || counts(hit))) nearest = hit;
        }
        return;
    }
    const Node* near = &nodes_[node.first];
    const Node* far = near + 1;
    double near_entry = box_entry(near->lower, near->upper, ray);
    double far_entry = box_entry(far->lower, far->upper, ray);
    nearest.tests += 2;
    if (far_entry < near_entry) {
        std::swap(near, far);
        std::swap(near_entry, far_entry);
    }
    if (near_entry < nearest.t) visit(*near, ray, counts, nearest);
    if (far_entry < nearest.t) visit(*far, ray, counts, nearest);
}

}  // namespace triptych::reference
