#include "scenes/shapes.h"

#include <tbb/parallel_for.h>

#include "kernels/core/frame.h"

namespace triptych {
namespace {

/// Exactly the same at 0 and 1, so that seams close without a crack.
Vec2 circle_point(float turns) {
    const double angle = 2.0 * std::numbers::pi * (turns - std::floor(turns));
    return {std::cos(angle), std::sin(angle)};
}

struct Vertex {
    Vec3 position;
    Vec3 normal;
};

Mesh make_grid(uint32_t columns, uint32_t rows,
               const std::function<Vertex(Vec2, uint32_t)>& vertex_at) {
    const uint32_t stride = columns + 1;
    Mesh mesh;
    mesh.positions.resize(size_t{stride} * (rows + 1));
    mesh.normals.resize(mesh.positions.size());
    mesh.uvs[0].resize(mesh.positions.size());
    mesh.indices.resize(size_t{6} * columns * rows);
    tbb::parallel_for(0u, rows + 1, [&](uint32_t row) {
        for (uint32_t column = 0; column <= columns; ++column) {
            const uint32_t i = row * stride + column;
            const Vec2 uv = Vec2(column, row) / Vec2(columns, rows);
            const Vertex vertex = vertex_at(uv, row);
            mesh.positions[i] = vertex.position;
            mesh.normals[i] = normalize_or(vertex.normal, {0, 1, 0});
            mesh.uvs[0][i] = {uv.x, 1.0f - uv.y};
            if (row == rows || column == columns) continue;
            const std::array quad{i, i + 1, i + stride + 1, i, i + stride + 1, i + stride};
            std::ranges::copy(quad, &mesh.indices[6 * (size_t{row} * columns + column)]);
        }
    });
    return mesh;
}

}  // namespace

Mesh make_quad(Vec3 corner, Vec3 first_edge, Vec3 second_edge) {
    Mesh mesh;
    mesh.positions = {corner, corner + first_edge, corner + first_edge + second_edge,
                      corner + second_edge};
    mesh.uvs[0] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    mesh.indices = {0, 1, 2, 0, 2, 3};
    return mesh;
}

Mesh make_box(Vec3 lower, Vec3 upper) {
    Mesh mesh;
    for (int i = 0; i < 8; ++i) {
        mesh.positions.emplace_back(i & 1 ? upper.x : lower.x, i & 2 ? upper.y : lower.y,
                                    i & 4 ? upper.z : lower.z);
    }
    for (uint32_t axis = 0; axis < 3; ++axis) {
        const uint32_t out = 1u << axis;
        const uint32_t u = 1u << (axis + 1) % 3;
        const uint32_t v = 1u << (axis + 2) % 3;
        mesh.indices.insert(mesh.indices.end(), {0, v, u + v, 0, u + v, u});
        mesh.indices.insert(mesh.indices.end(),
                            {out, out + u, out + u + v, out, out + u + v, out + v});
    }
    return mesh;
}

Mesh make_surface(uint32_t columns, uint32_t rows, const std::function<Vec3(Vec2)>& surface) {
    constexpr float step = 1e-3f;
    return make_grid(columns, rows, [&](Vec2 uv, uint32_t) {
        const Vec3 along_u = surface(uv + Vec2(step, 0)) - surface(uv - Vec2(step, 0));
        const Vec3 along_v = surface(uv + Vec2(0, step)) - surface(uv - Vec2(0, step));
        return Vertex{surface(uv), glm::cross(along_u, along_v)};
    });
}

Mesh make_lathe(std::span<const Vec2> profile, uint32_t segments) {
    const auto rows = static_cast<uint32_t>(profile.size() - 1);
    return make_grid(segments, rows, [&](Vec2 uv, uint32_t row) {
        const Vec2 point = profile[row];
        const Vec2 before = point - profile[row > 0 ? row - 1 : 0];
        const Vec2 after = profile[std::min(row + 1, rows)] - point;
        // The longer side decides the normal, so a flat face stays flat up to its bevel.
        Vec2 tangent = before + after;
        if (point.x == 0.0f) tangent.y = 0.0f;
        const Vec2 around = circle_point(uv.x);
        return Vertex{{point.x * around.y, point.y, point.x * around.x},
                      {tangent.y * around.y, -tangent.x, tangent.y * around.x}};
    });
}

Mesh make_sphere(uint32_t rings) {
    std::vector<Vec2> profile;
    for (uint32_t ring = 0; ring <= rings; ++ring) {
        const Vec2 point = circle_point(0.5f * ring / rings);
        profile.emplace_back(ring == rings ? 0.0f : point.y, -point.x);
    }
    return make_lathe(profile, 2 * rings);
}

Mesh make_knot(uint32_t segments, uint32_t sides, float tube_radius) {
    constexpr float ring_radius = 0.62f;
    constexpr float winding_radius = 0.27f;
    return make_grid(sides, segments, [&](Vec2 uv, uint32_t) {
        const Vec2 around = circle_point(2.0f * uv.y);
        const Vec2 through = circle_point(3.0f * uv.y);
        const Vec3 spoke(around, 0.0f);
        const Vec3 outward = spoke * through.x + Vec3(0, 0, through.y);
        const Vec3 centre = spoke * ring_radius + outward * winding_radius;
        const Vec3 velocity =
            2.0f * (ring_radius + winding_radius * through.x) * Vec3(-around.y, around.x, 0.0f) +
            3.0f * winding_radius * (Vec3(0, 0, through.x) - spoke * through.y);
        const Vec3 normal =
            frame_around(glm::normalize(velocity), outward).to_world({circle_point(uv.x), 0.0f});
        return Vertex{centre + normal * tube_radius, normal};
    });
}

Mesh inverted(Mesh mesh) {
    for (size_t i = 0; i < mesh.indices.size(); i += 3)
        std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
    for (Vec3& normal : mesh.normals) normal = -normal;
    return mesh;
}

}  // namespace triptych
