#include "render/scene/deform.h"

#include "render/core/parallel.h"

namespace triptych {
namespace {

Vec3 direction_or(Vec3 v, Vec3 fallback) {
    return is_finite(v) ? normalize_or(v, fallback) : fallback;
}

template <class Value>
void add_offsets(std::vector<Value>& values, const std::vector<Vec3>& offsets, float weight) {
    for_each_item(std::min(values.size(), offsets.size()), [&](size_t i) {
        for (int axis = 0; axis < 3; ++axis) values[i][axis] += weight * offsets[i][axis];
    });
}

/// Weights are normalised here: files round them. A vertex without any follows the first joint.
Affine blended_joint(const Geometry& geometry, std::span<const Affine> joints, size_t vertex) {
    Affine sum(0.0f);
    float total = 0.0f;
    for (const Influences& set : geometry.influences) {
        for (int k = 0; k < 4; ++k) {
            const float weight = set.weights[vertex][k];
            const size_t joint = set.joints[vertex][k];
            if (!(weight > 0.0f) || joint >= joints.size()) continue;
            sum += joints[joint] * weight;
            total += weight;
        }
    }
    return total > 0.0f ? sum / total : joints[0];
}

/// Skinning bakes the transform in, so a mirror no longer keeps the front outward by itself.
void turn_inside_out(Mesh& mesh) {
    for (Vec4& tangent : mesh.tangents) tangent.w = -tangent.w;
    if (mesh.topology != Topology::triangles) return;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
    }
}

void skin(Mesh& mesh, const Geometry& geometry, std::span<const Affine> joints) {
    const size_t mirrored = count_items(mesh.positions.size(), [&](size_t i) {
        const Affine m = blended_joint(geometry, joints, i);
        const glm::mat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]),
                                  glm::cross(m[0], m[1]));
        const bool mirrors = glm::dot(m[0], cofactors[0]) < 0.0f;
        mesh.positions[i] = transform_vector(m, mesh.positions[i]) + m[3];
        if (!mesh.normals.empty()) {
            mesh.normals[i] = cofactors * (mirrors ? -mesh.normals[i] : mesh.normals[i]);
        }
        if (!mesh.tangents.empty()) {
            Vec4& tangent = mesh.tangents[i];
            tangent = Vec4(transform_vector(m, Vec3(tangent)), tangent.w);
        }
        return mirrors;
    });
    if (2 * mirrored > mesh.positions.size()) turn_inside_out(mesh);
}

}  // namespace

Mesh deformed_mesh(const Geometry& geometry, std::span<const float> weights,
                   std::span<const Affine> joints) {
    const Mesh& rest = *geometry.mesh;
    Mesh mesh = rest;
    for (size_t i = 0; i < std::min(weights.size(), geometry.targets.size()); ++i) {
        if (weights[i] == 0.0f) continue;
        add_offsets(mesh.positions, geometry.targets[i].positions, weights[i]);
        add_offsets(mesh.normals, geometry.targets[i].normals, weights[i]);
        add_offsets(mesh.tangents, geometry.targets[i].tangents, weights[i]);
    }
    if (!joints.empty()) skin(mesh, geometry, joints);

    for_each_item(mesh.positions.size(), [&](size_t i) {
        if (!is_finite(mesh.positions[i])) mesh.positions[i] = rest.positions[i];
        if (!mesh.normals.empty()) mesh.normals[i] = direction_or(mesh.normals[i], rest.normals[i]);
        if (mesh.tangents.empty()) return;
        Vec4& tangent = mesh.tangents[i];
        tangent = Vec4(direction_or(Vec3(tangent), Vec3(rest.tangents[i])), tangent.w);
    });
    return mesh;
}

}  // namespace triptych
