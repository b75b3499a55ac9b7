#include "render/session/navigation/picking.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>

namespace triptych {
namespace {

constexpr double miss = std::numeric_limits<double>::infinity();
constexpr float reach_pixels = 4.0f;

/// A ray, and how far beside it a point may lie: `reach` + `spread` x distance.
struct Probe {
    DVec3 origin, direction;
    double reach, spread;
};

Box mesh_bounds(const Mesh& mesh) {
    Box box;
    for (const Vec3 position : mesh.positions) box.grow(position);
    return box;
}

Box placed(const Box& box, const Affine& to_world) {
    Box result;
    for (int i = 0; i < 8 && !box.empty(); ++i) {
        const Vec3 corner = glm::mix(box.lower, box.upper, glm::bvec3(i & 1, i & 2, i & 4));
        result.grow(transform_point(to_world, corner));
    }
    return result;
}

/// The distance along the probe to a sphere that it passes, less the radius.
double distance_to_sphere(const Probe& probe, DVec3 centre, double radius) {
    const DVec3 offset = centre - probe.origin;
    const double along = glm::dot(offset, probe.direction);
    const double beside = glm::length(offset - along * probe.direction);
    const bool passes =
        along + radius > 0.0 && beside <= radius + probe.reach + probe.spread * (along + radius);
    return passes ? along - radius : miss;
}

/// Möller and Trumbore 1997. `hidden_side` is the sign of the determinant that does not count.
double distance_to_triangle(const Probe& probe, DVec3 a, DVec3 b, DVec3 c, double hidden_side) {
    const DVec3 p = glm::cross(probe.direction, c - a);
    const DVec3 q = glm::cross(probe.origin - a, b - a);
    const double determinant = glm::dot(b - a, p);
    const double u = glm::dot(probe.origin - a, p) / determinant;
    const double v = glm::dot(probe.direction, q) / determinant;
    const double t = glm::dot(c - a, q) / determinant;
    return u >= 0 && v >= 0 && u + v <= 1 && t > 0 && determinant * hidden_side <= 0 ? t : miss;
}

double distance_to_instance(const Probe& probe, const Scene& scene, const Instance& instance) {
    const Mesh& mesh = scene.mesh_of(instance);
    const glm::dmat4x3 to_world(instance.to_world);
    const auto vertex = [&](size_t i) { return to_world * glm::dvec4(mesh.positions[i], 1.0); };
    const bool triangles = mesh.topology == Topology::triangles;
    const bool culls = scene.materials[instance.material].culls_back_faces;
    const double hidden_side = culls ? -glm::sign(glm::determinant(glm::dmat3(to_world))) : 0.0;
    const auto distance_to = [&](size_t i) {
        if (!triangles) return distance_to_sphere(probe, vertex(i), 0.0);
        return distance_to_triangle(probe, vertex(mesh.indices[3 * i]),
                                    vertex(mesh.indices[3 * i + 1]),
                                    vertex(mesh.indices[3 * i + 2]), hidden_side);
    };
    const size_t count = triangles ? mesh.primitive_count() : mesh.positions.size();
    return tbb::parallel_reduce(
        tbb::blocked_range<size_t>(0, count, 4096), miss,
        [&](const auto& range, double nearest) {
            for (size_t i = range.begin(); i < range.end(); ++i)
                nearest = std::min(nearest, distance_to(i));
            return nearest;
        },
        [](double a, double b) { return std::min(a, b); });
}

}  // namespace

std::optional<Pick> pick(const Scene& scene, const Settings& settings, Vec2 film) {
    const CameraView view = camera_view(settings.camera, scene, settings.width, settings.height);
    const Ray ray = camera_ray(view, film);
    const double reach = reach_pixels * 2.0f * view.half_extent.y / static_cast<float>(view.height);
    const Probe probe{ray.origin, glm::normalize(DVec3(ray.direction)),
                      view.orthographic ? reach : 0.0, view.orthographic ? 0.0 : reach};

    std::vector<Box> boxes(scene.meshes.size());
    tbb::parallel_for(size_t{0}, boxes.size(),
                      [&](size_t i) { boxes[i] = mesh_bounds(*scene.meshes[i]); });
    std::vector<std::pair<double, uint32_t>> candidates;
    for (uint32_t i = 0; i < scene.instances.size(); ++i) {
        const Box box = placed(boxes[scene.instances[i].mesh], scene.instances[i].to_world);
        const double entry = distance_to_sphere(probe, box.centre(), 0.5 * box.diagonal());
        if (entry < miss) candidates.emplace_back(entry, i);
    }
    std::ranges::sort(candidates);

    std::optional<Pick> found;
    double nearest = miss;
    for (const auto& [entry, instance] : candidates) {
        if (entry > nearest) break;
        const double distance = distance_to_instance(probe, scene, scene.instances[instance]);
        if (distance >= nearest) continue;
        nearest = distance;
        found = {instance, scene.origin + probe.origin + probe.direction * distance};
    }
    return found;
}

Box instance_bounds(const Scene& scene, const Instance& instance) {
    return placed(mesh_bounds(scene.mesh_of(instance)), instance.to_world);
}

}  // namespace triptych
