#include "render/lighting/default_lighting.h"

#include "render/scene/lamps.h"

namespace triptych {
namespace {

/// Estimated from a few thousand triangles, however large the mesh.
double mesh_area(const Mesh& mesh) {
    constexpr size_t max_probes = 4096;
    if (mesh.topology != Topology::triangles) return 0.0;
    const size_t stride = (mesh.primitive_count() / max_probes) | 1;
    double area = 0.0;
    for (size_t i = 0; i < mesh.primitive_count(); i += stride) {
        const auto corner = [&](size_t k) {
            return DVec3(mesh.positions[mesh.indices[3 * i + k]]);
        };
        area += 0.5 * glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
    }
    return area * static_cast<double>(stride);
}

}  // namespace

EnvironmentKind default_environment(const Scene& scene) {
    std::vector<double> mesh_areas;
    mesh_areas.reserve(scene.meshes.size());
    for (const auto& mesh : scene.meshes) mesh_areas.push_back(mesh_area(*mesh));

    double area = 0.0;
    double lamp_power = 0.0;
    for (const Instance& instance : scene.instances) {
        const double volume_scale =
            std::abs(glm::determinant(glm::dmat3(glm::mat3(instance.to_world))));
        const double placed = mesh_areas[instance.mesh] * square(std::cbrt(volume_scale));
        const Material& material = scene.materials[instance.material];
        area += placed;
        if (is_lamp(material)) lamp_power += placed * luminance(material.emission);
    }

    // Spread over every surface, the lamps must give at least this radiance.
    constexpr double lit_radiance = 0.02;
    if (lamp_power > lit_radiance * area) return EnvironmentKind::none;

    // An object's surface is smaller than its bounding box's; walls, floors and furniture add up
    // to more.
    constexpr double interior_area_ratio = 1.3;
    const bool interior = area > interior_area_ratio * 2.0 * scene.bounds.half_area();
    return interior ? EnvironmentKind::sky : EnvironmentKind::studio;
}

}  // namespace triptych
