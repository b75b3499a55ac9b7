#include <assimp/scene.h>

#include <locale>

#include "render/import/assimp/assimp_materials.h"
#include "render/import/assimp/assimp_parser.h"
#include "render/import/common/geometry.h"
#include "render/import/readers.h"

namespace triptych {
namespace {

Vec3 from_assimp(const aiVector3D& v) {
    return {v.x, v.y, v.z};
}

DMat4 from_assimp(const aiMatrix4x4& m) {
    return glm::dmat4x3(m.a1, m.b1, m.c1, m.a2, m.b2, m.c2, m.a3, m.b3, m.c3, m.a4, m.b4, m.c4);
}

/// Joint 0 is the mesh's own node, which carries the vertices that no bone pulls.
std::vector<Influences> influences_of(const aiMesh& source) {
    std::vector<Influences> sets;
    std::vector<uint32_t> counts(source.HasBones() ? source.mNumVertices : 0);
    for (unsigned bone = 0; bone < std::min(source.mNumBones, 65535u); ++bone) {
        const aiBone& entry = *source.mBones[bone];
        for (const aiVertexWeight pull : std::span(entry.mWeights, entry.mNumWeights)) {
            const uint32_t slot = counts.at(pull.mVertexId)++;
            if (slot / 4 == sets.size()) {
                sets.push_back(
                    {std::vector<glm::u16vec4>(counts.size()), std::vector<Vec4>(counts.size())});
            }
            sets[slot / 4].joints[pull.mVertexId][slot % 4] = bone + 1;
            sets[slot / 4].weights[pull.mVertexId][slot % 4] = pull.mWeight;
        }
    }
    return sets;
}

Geometry geometry_of(const aiMesh& source, ImportContext& context) {
    Mesh mesh{.name = "mesh"};
    const unsigned corners =
        source.HasFaces() ? std::clamp(source.mFaces[0].mNumIndices, 1u, 3u) : 1;
    mesh.topology = static_cast<Topology>(corners);
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
        if (face.mNumIndices != corners) continue;
        mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + corners);
    }
    check_indices(mesh.indices, source.mNumVertices, "vertex");
    const std::vector<uint32_t> used = skip_unused_vertices(mesh.indices, source.mNumVertices);
    if (mesh.topology == Topology::points) mesh.indices.clear();

    const auto read = [&](const auto* values, const auto& convert) {
        std::vector<decltype(convert(*values))> result;
        if (values) result.resize(used.empty() ? source.mNumVertices : used.size());
        for (size_t i = 0; i < result.size(); ++i)
            result[i] = convert(values[used.empty() ? i : used[i]]);
        return result;
    };
    const auto same = [](const aiVector3D& v) { return from_assimp(v); };
    mesh.positions = read(source.mVertices, same);
    mesh.normals = read(source.mNormals, same);
    for (size_t set = 0; set < mesh.uvs.size(); ++set) {
        mesh.uvs[set] =
            read(source.mTextureCoords[set], [](aiVector3D uv) { return Vec2(uv.x, 1.0f - uv.y); });
    }
    mesh.colors =
        read(source.mColors[0], [](aiColor4D c) { return to_rgba16({c.r, c.g, c.b, 1.0f}); });

    Geometry geometry = repaired_geometry(std::move(mesh), context);
    if (corners > 1) geometry.influences = influences_of(source);
    for (Influences& set : geometry.influences) {
        if (!used.empty()) set = {gather(set.joints, used), gather(set.weights, used)};
    }
    return geometry;
}

using NodeNumbers = std::map<std::string, uint32_t>;

Skin skin_of(const aiMesh& mesh, uint32_t own_node, const NodeNumbers& numbers) {
    Skin skin{{own_node}, {DMat4(1.0)}};
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        const auto found = numbers.find(bone->mName.C_Str());
        const bool known = found != numbers.end();
        skin.joints.push_back(known ? found->second : own_node);
        skin.inverse_binds.push_back(known ? from_assimp(bone->mOffsetMatrix) : DMat4(1.0));
    }
    return skin;
}

/// Each mesh has bones of its own, so it hangs from a node of its own.
NodeNumbers add_nodes(const aiScene& scene, Model& model) {
    std::vector<const aiNode*> sources{scene.mRootNode};
    model.nodes.emplace_back();
    NodeNumbers numbers;
    for (uint32_t i = 0; i < sources.size(); ++i) {
        const aiNode& source = *sources[i];
        aiVector3D scale;
        aiQuaternion turn;
        aiVector3D position;
        source.mTransformation.Decompose(scale, turn, position);
        model.nodes[i].name = printable(source.mName.C_Str());
        model.nodes[i].matrix = from_assimp(source.mTransformation);
        model.nodes[i].transform = {from_assimp(position),
                                    glm::dquat::wxyz(turn.w, turn.x, turn.y, turn.z),
                                    from_assimp(scale)};
        numbers.emplace(source.mName.C_Str(), i);
        sources.insert(sources.end(), source.mChildren, source.mChildren + source.mNumChildren);
        model.nodes.resize(sources.size(), {.parent = i});
    }
    for (uint32_t i = 0; i < sources.size(); ++i) {
        for (const unsigned index : std::span(sources[i]->mMeshes, sources[i]->mNumMeshes)) {
            const aiMesh& mesh = *scene.mMeshes[index];
            Node node{.name = model.nodes[i].name, .parent = i, .shape = index};
            if (mesh.HasBones()) {
                node.skin = model.skins.size();
                model.skins.push_back(skin_of(mesh, i, numbers));
            }
            model.nodes.push_back(std::move(node));
        }
    }
    return numbers;
}

Clip clip_of(const aiAnimation& source, size_t index, const NodeNumbers& numbers) {
    constexpr double usual_ticks_per_second = 25.0;
    const double rate =
        source.mTicksPerSecond > 0.0 ? source.mTicksPerSecond : usual_ticks_per_second;
    Clip clip{source.mName.length > 0 ? printable(source.mName.C_Str())
                                      : fmt::format("animation {}", index)};
    for (const aiNodeAnim* track : std::span(source.mChannels, source.mNumChannels)) {
        const auto node = numbers.find(track->mNodeName.C_Str());
        if (node == numbers.end()) continue;
        const auto add = [&](AnimatedProperty property, const auto* keys, unsigned count) {
            Channel channel{node->second, property};
            for (const auto& key : std::span(keys, count)) {
                const auto time = static_cast<float>(key.mTime / rate);
                if (!std::isfinite(time) || (!channel.times.empty() && time < channel.times.back()))
                    continue;
                channel.times.push_back(time);
                channel.values.insert(channel.values.end(),
                                      {key.mValue.x, key.mValue.y, key.mValue.z});
                if constexpr (requires { key.mValue.w; }) channel.values.push_back(key.mValue.w);
            }
            if (channel.times.empty()) return;
            clip.seconds = std::max<double>(clip.seconds, channel.times.back());
            clip.channels.push_back(std::move(channel));
        };
        add(AnimatedProperty::translation, track->mPositionKeys, track->mNumPositionKeys);
        add(AnimatedProperty::rotation, track->mRotationKeys, track->mNumRotationKeys);
        add(AnimatedProperty::scale, track->mScalingKeys, track->mNumScalingKeys);
    }
    return clip;
}

}  // namespace

Model read_with_assimp(std::string_view bytes, ImportContext& context) {
    const std::shared_ptr<const aiScene> parsed = parse_with_assimp(bytes.size(), context);
    const aiScene& scene = *parsed;
    const std::string extension = extension_of(context.file());
    std::string format = extension.substr(1);
    for (char& letter : format) letter = std::toupper(letter, std::locale::classic());
    context.set_format((format == "DAE" ? "COLLADA" : format) + " (through Assimp)");
    // What the angles and intensities mean differs between its readers.
    context.warn_count("cameras, ignored", scene.mNumCameras);
    context.warn_count("lights, ignored", scene.mNumLights);

    Model model;
    if (extension == ".3mf" || extension == ".amf") model.up = UpAxis::z;
    model.geometries.resize(scene.mNumMeshes);
    run_both(
        [&] {
            for_each_index(scene.mNumMeshes, [&](size_t i) {
                model.geometries[i] = geometry_of(*scene.mMeshes[i], context);
            });
        },
        [&] { add_classic_materials(model, materials_of(scene, context), context); });
    const uint32_t plain = model.add_material("default", neutral_material(false));
    const uint32_t colored = model.add_material("vertex colours", neutral_material(true));
    for (uint32_t i = 0; i < scene.mNumMeshes; ++i) {
        uint32_t material = scene.mMeshes[i]->mMaterialIndex;
        const bool invented =
            material >= plain || model.material_names[material] == AI_DEFAULT_MATERIAL_NAME;
        const bool textured =
            material < plain && model.materials[material].map(TextureSlot::base_color).bound();
        if (invented && !textured)
            material = scene.mMeshes[i]->HasVertexColors(0) ? colored : plain;
        model.shapes.push_back({Part{i, material}});
    }
    const NodeNumbers numbers = add_nodes(scene, model);
    for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        model.clips.push_back(clip_of(*animation, model.clips.size(), numbers));
    }
    return model;
}

}  // namespace triptych
