#pragma once

#include <glm/gtc/quaternion.hpp>
#include <map>
#include <optional>

#include "render/scene/animation.h"
#include "render/scene/scene.h"

namespace triptych {

using DMat4 = glm::dmat4;

/// Offsets for a mesh's vertices. Each list is empty or has one value per vertex.
struct MorphTarget {
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<Vec3> tangents;
};

/// For each vertex, four joints of a skin and how strongly they pull.
struct Influences {
    std::vector<glm::u16vec4> joints;
    std::vector<Vec4> weights;
};

/// A mesh and the ways in which it can deform.
struct Geometry {
    std::shared_ptr<const Mesh> mesh;
    DVec3 offset{0.0};  ///< Taken off the positions, so that they keep their precision as floats.
    std::vector<MorphTarget> targets;
    std::vector<Influences> influences;
    uint64_t dropped = 0;  ///< Primitives that the file has and the mesh does not.
};

struct Part {
    uint32_t geometry = 0;
    uint32_t material = 0;
    std::map<uint32_t, uint32_t> variant_materials;
};

/// What a node draws.
using Shape = std::vector<Part>;

struct Transform {
    DVec3 translation{0.0};
    glm::dquat rotation = glm::dquat::wxyz(1.0, 0.0, 0.0, 0.0);
    DVec3 scale{1.0};

    DMat4 matrix() const;
};

/// A camera at its node's origin that looks along -Z, with +Y up.
struct Lens {
    std::string name;
    double fov_degrees = 45.0;
    double orthographic_half_height = 0.0;  ///< Zero for a perspective camera.
};

struct Skin {
    std::vector<uint32_t> joints;      ///< Nodes.
    std::vector<DMat4> inverse_binds;  ///< One per joint.
};

struct Node {
    std::string name;
    std::optional<uint32_t> parent;
    Transform transform;
    std::optional<DMat4> matrix;  ///< Replaces `transform`, unless that is animated.
    std::optional<uint32_t> shape;
    std::optional<uint32_t> skin;
    std::vector<float> weights;  ///< Of the shape's morph targets.
    std::vector<DMat4> copies;   ///< If any, the shape is drawn once under each.
    std::optional<Lens> lens;
    std::optional<PunctualLight> light;  ///< In the node's coordinates.
};

/// A file's contents before they are posed and flattened into a Scene. Every index is in range,
/// but for the joints of Influences, which are ignored beyond their skin.
struct Model {
    std::string name;
    std::vector<Node> nodes;  ///< Parents come before their children.
    std::vector<Shape> shapes;
    std::vector<Geometry> geometries;
    std::vector<Skin> skins;
    std::vector<Clip> clips;
    std::vector<std::string> variants;
    std::vector<Material> materials;
    std::vector<std::string> material_names;
    std::vector<Texture> textures;
    DVec3 origin{0.0};  ///< Of every Scene posed from it.
    UpAxis up = UpAxis::y;

    /// Returns its index.
    uint32_t add_material(std::string material_name, const Material& material) {
        material_names.push_back(std::move(material_name));
        materials.push_back(material);
        return static_cast<uint32_t>(materials.size() - 1);
    }
};

/// The default is the file as it stands, without animation.
struct Pose {
    std::optional<uint32_t> clip;
    double seconds = 0.0;
    std::optional<uint32_t> variant;
};

/// Mesh i of the result is geometry i, shared with the model; deformed copies follow. An instance
/// that is scaled to nothing, or whose transform is not finite, is left out.
Scene pose_scene(const Model& model, const Pose& pose = {});

}  // namespace triptych
