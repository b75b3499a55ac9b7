#include "render/scene/model.h"

#include <algorithm>

#include "render/core/parallel.h"
#include "render/scene/bounds.h"
#include "render/scene/deform.h"

namespace triptych {
namespace {

struct NodeState {
    Transform transform;
    bool animated = false;
    std::vector<float> weights;
    DMat4 to_world{1.0};  ///< The model's origin is taken off.
};

/// A mesh of the scene that is yet to be made.
struct Deformation {
    uint32_t geometry;
    size_t node;
    std::vector<Affine> joints;
};

DMat4 translation_by(DVec3 offset) {
    return glm::translate(DMat4(1.0), offset);
}

void animate(NodeState& state, const Channel& channel, double seconds) {
    const std::vector<double> v = channel.sample(seconds);
    switch (channel.property) {
        case AnimatedProperty::weights: state.weights.assign(v.begin(), v.end()); return;
        case AnimatedProperty::translation: state.transform.translation = {v[0], v[1], v[2]}; break;
        case AnimatedProperty::scale: state.transform.scale = {v[0], v[1], v[2]}; break;
        case AnimatedProperty::rotation:
            state.transform.rotation = glm::normalize(glm::dquat::wxyz(v[3], v[0], v[1], v[2]));
            break;
    }
    state.animated = true;
}

std::vector<NodeState> node_states(const Model& model, const Pose& pose) {
    std::vector<NodeState> states;
    states.reserve(model.nodes.size());
    for (const Node& node : model.nodes) states.push_back({node.transform, false, node.weights});
    if (pose.clip) {
        for (const Channel& channel : model.clips.at(*pose.clip).channels) {
            animate(states[channel.node], channel, pose.seconds);
        }
    }
    for (size_t i = 0; i < states.size(); ++i) {
        const Node& node = model.nodes[i];
        NodeState& state = states[i];
        state.to_world =
            (node.parent ? states[*node.parent].to_world : translation_by(-model.origin)) *
            (node.matrix && !state.animated ? *node.matrix : state.transform.matrix());
    }
    return states;
}

/// Backends invert transforms, so one that flattens its mesh is given a little thickness.
std::optional<Affine> invertible(const DMat4& transform) {
    constexpr double least_thickness = 1e-7;
    glm::dmat4x3 m(transform);
    const glm::dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]),
                               glm::cross(m[0], m[1]));
    const double area =
        glm::length(cofactors[0]) + glm::length(cofactors[1]) + glm::length(cofactors[2]);
    if (!(area > 0.0)) return std::nullopt;
    const double length = std::sqrt(area);
    if (std::abs(glm::dot(m[0], cofactors[0])) < 0.1 * least_thickness * area * length) {
        for (int axis = 0; axis < 3; ++axis) m[axis] += cofactors[axis] * least_thickness / length;
    }
    const Affine result(m);
    for (int column = 0; column < 4; ++column) {
        if (!is_finite(result[column])) return std::nullopt;
    }
    return result;
}

std::vector<Affine> joint_transforms(const Skin& skin, const std::vector<NodeState>& states,
                                     DVec3 mesh_offset) {
    std::vector<Affine> joints;
    joints.reserve(skin.joints.size());
    for (size_t i = 0; i < skin.joints.size(); ++i) {
        joints.emplace_back(glm::dmat4x3(states[skin.joints[i]].to_world * skin.inverse_binds[i] *
                                         translation_by(mesh_offset)));
    }
    return joints;
}

void add_instances(Scene& scene, const Model& model, const Pose& pose,
                   const std::vector<NodeState>& states) {
    std::vector<Deformation> deformations;
    for (size_t n = 0; n < model.nodes.size(); ++n) {
        const Node& node = model.nodes[n];
        if (!node.shape) continue;
        const bool has_weights =
            std::ranges::any_of(states[n].weights, [](float weight) { return weight != 0.0f; });
        for (const Part& part : model.shapes[*node.shape]) {
            const Geometry& geometry = model.geometries[part.geometry];
            if (geometry.mesh->primitive_count() == 0) continue;
            Instance instance{part.geometry, part.material};
            if (pose.variant && part.variant_materials.contains(*pose.variant)) {
                instance.material = part.variant_materials.at(*pose.variant);
            }
            std::vector<Affine> joints;
            if (node.skin && !geometry.influences.empty()) {
                joints = joint_transforms(model.skins[*node.skin], states, geometry.offset);
            }
            const bool skinned = !joints.empty();
            if (skinned || (has_weights && !geometry.targets.empty())) {
                instance.mesh = model.geometries.size() + deformations.size();
                deformations.push_back({part.geometry, n, std::move(joints)});
            }
            const auto add = [&](const DMat4& to_world) {
                const std::optional<Affine> usable = invertible(to_world);
                if (usable) scene.instances.push_back({instance.mesh, instance.material, *usable});
            };
            const DMat4 offset = translation_by(geometry.offset);
            if (skinned) {
                add(DMat4(1.0));  // The joints alone place a skinned mesh.
            } else if (node.copies.empty()) {
                add(states[n].to_world * offset);
            } else {
                for (const DMat4& copy : node.copies) add(states[n].to_world * copy * offset);
            }
        }
    }
    scene.meshes.resize(model.geometries.size() + deformations.size());
    for_each_index(deformations.size(), [&](size_t i) {
        const Deformation& job = deformations[i];
        scene.meshes[model.geometries.size() + i] = std::make_shared<Mesh>(
            deformed_mesh(model.geometries[job.geometry], states[job.node].weights, job.joints));
    });
}

/// Halfway through the part of the scene that lies ahead, which is a natural point to orbit.
double orbit_distance(const Box& bounds, DVec3 eye, DVec3 forward) {
    const double diagonal = bounds.diagonal() > 0.0f ? bounds.diagonal() : 1.0;
    if (bounds.empty()) return diagonal;
    const double centre = glm::dot(DVec3(bounds.centre()) - eye, forward);
    const double reach = 0.5 * glm::dot(DVec3(bounds.extent()), glm::abs(forward));
    return std::max(0.5 * (std::max(centre - reach, 0.0) + centre + reach), 0.01 * diagonal);
}

void add_camera(Scene& scene, const Lens& lens, const DMat4& to_world) {
    const DVec3 eye(to_world[3]);
    const DVec3 forward = -glm::normalize(DVec3(to_world[2]));
    Camera camera{.eye = scene.origin + eye,
                  .up = glm::normalize(DVec3(to_world[1])),
                  .fov_degrees = lens.fov_degrees};
    if (!is_finite(Vec3(eye)) || !(glm::length(glm::cross(forward, camera.up)) > 1e-6)) return;
    const double distance = orbit_distance(scene.bounds, eye, forward);
    camera.target = camera.eye + forward * distance;
    if (lens.orthographic_half_height > 0.0) {
        camera.orthographic = true;
        camera.fov_degrees =
            glm::degrees(2.0 * std::atan(lens.orthographic_half_height / distance));
    }
    scene.cameras.push_back({lens.name, camera});
}

void add_light(Scene& scene, PunctualLight light, const DMat4& to_world) {
    light.position = Vec3(to_world * glm::dvec4(light.position, 1.0));
    const Vec3 direction(to_world * glm::dvec4(light.direction, 0.0));
    if (!is_finite(light.position) || !is_finite(direction)) return;
    light.direction = normalize_or(direction, light.direction);
    scene.lights.push_back(light);
}

}  // namespace

DMat4 Transform::matrix() const {
    // A rotation that is merely rounded is used as written, as other programs do.
    const bool rounded = std::abs(glm::dot(rotation, rotation) - 1.0) < 1e-3;
    const DMat4 turn = glm::mat4_cast(rounded ? rotation : glm::normalize(rotation));
    return glm::scale(translation_by(translation) * turn, scale);
}

Scene pose_scene(const Model& model, const Pose& pose) {
    Scene scene{.name = model.name,
                .materials = model.materials,
                .material_names = model.material_names,
                .textures = model.textures,
                .origin = model.origin,
                .up = model.up};
    for (const Geometry& geometry : model.geometries) scene.meshes.push_back(geometry.mesh);
    const std::vector<NodeState> states = node_states(model, pose);
    add_instances(scene, model, pose, states);
    scene.bounds = tight_bounds(scene);
    for (size_t i = 0; i < model.nodes.size(); ++i) {
        const Node& node = model.nodes[i];
        if (node.lens) add_camera(scene, *node.lens, states[i].to_world);
        if (node.light) add_light(scene, *node.light, states[i].to_world);
    }
    return scene;
}

}  // namespace triptych
