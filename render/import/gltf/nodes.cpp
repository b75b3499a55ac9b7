#include <algorithm>

#include "render/import/gltf/accessor.h"
#include "render/import/gltf/sections.h"

namespace triptych::gltf {
namespace {

glm::dquat rotation_from(glm::dvec4 q) {
    return glm::dquat::wxyz(q.w, q.x, q.y, q.z);
}

DMat4 matrix_from(Json list) {
    const std::vector<Json> values = list.items();
    if (values.size() != 16) list.reject("not 16 numbers");
    DMat4 matrix(1.0);
    for (int i = 0; i < 16; ++i) {
        if (i % 4 != 3) matrix[i / 4][i % 4] = values[i].number(0.0);
    }
    return matrix;
}

std::optional<Lens> read_lens(const Document& document, Json node) {
    const Json camera = document.at("cameras", node["camera"]);
    Lens lens{camera["name"].text().empty() ? name_of(node, "camera", node["camera"].size())
                                            : printable(camera["name"].text())};
    if (camera["type"].text() == "orthographic") {
        lens.orthographic_half_height = std::abs(camera["orthographic"]["ymag"].number(0.0));
        if (lens.orthographic_half_height > 0.0) return lens;
    } else {
        lens.fov_degrees = glm::degrees(camera["perspective"]["yfov"].number(0.0));
        if (lens.fov_degrees > 0.0 && lens.fov_degrees < 180.0) return lens;
    }
    document.context().warn(
        fmt::format("camera {} has no valid field of view, ignored", in_quotes(lens.name)));
    return std::nullopt;
}

PunctualLight read_light(Json entry) {
    PunctualLight light;
    const std::string_view type = entry["type"].text();
    if (type == "directional") {
        light.kind = LightKind::directional;
    } else if (type == "spot") {
        light.kind = LightKind::spot;
        const double outer = entry["spot"]["outerConeAngle"].number(pi / 4);
        light.cos_outer_cone = std::cos(outer);
        light.cos_inner_cone = std::cos(std::min(entry["spot"]["innerConeAngle"].number(0), outer));
    } else if (type != "point") {
        entry["type"].reject("not a kind of light");
    }
    light.intensity = entry["color"].vector(Vec3(1.0f)) * entry["intensity"].real(1.0f);
    if (!is_finite(light.intensity)) entry["intensity"].reject("not finite");
    light.intensity = max_of(light.intensity, Vec3(0.0f));
    if (const float range = entry["range"].real(0.0f); range > 0.0f) light.range = range;
    return light;
}

std::vector<DMat4> read_copies(const Document& document, Json attributes) {
    std::optional<size_t> count;
    const auto read = [&]<class T>(std::string_view name, T) {
        if (!attributes[name]) return std::vector<T>();
        const Accessor accessor = read_accessor(document, attributes[name]);
        if (accessor.count > max_instances) {
            throw Error(fmt::format("more than the limit of {} instances", max_instances));
        }
        if (count && *count != accessor.count) throw Error("its instances differ in number");
        count = accessor.count;
        return accessor.read<T>();
    };
    const std::vector<Vec3> translations = read("TRANSLATION", Vec3());
    const std::vector<Vec4> rotations = read("ROTATION", Vec4());
    const std::vector<Vec3> scales = read("SCALE", Vec3());
    std::vector<DMat4> copies = large_vector<DMat4>(count.value_or(0));
    for (size_t i = 0; i < copies.size(); ++i) {
        Transform transform;
        if (!translations.empty()) transform.translation = translations[i];
        if (!rotations.empty()) transform.rotation = rotation_from(rotations[i]);
        if (!scales.empty()) transform.scale = scales[i];
        copies[i] = transform.matrix();
    }
    return copies;
}

void read_contents(const Document& document, Json entry, std::span<const Json> lights, Node& node) {
    if (entry["mesh"]) {
        node.shape = entry["mesh"].index(document.list("meshes").size());
        const Json weights =
            entry["weights"] ? entry["weights"] : document.at("meshes", entry["mesh"])["weights"];
        for (const Json weight : weights.items()) node.weights.push_back(weight.real(0.0f));
        if (entry["skin"]) node.skin = entry["skin"].index(document.list("skins").size());
        node.copies =
            read_copies(document, entry.extension("EXT_mesh_gpu_instancing")["attributes"]);
    }
    if (entry["camera"]) node.lens = read_lens(document, entry);
    if (const Json light = entry.extension("KHR_lights_punctual")["light"]) {
        node.light = read_light(lights[light.index(lights.size())]);
    }
}

/// The roots of the chosen scene; nothing if the file has no scenes.
std::optional<std::set<uint32_t>> scene_roots(const Document& document) {
    const std::vector<Json>& scenes = document.list("scenes");
    std::vector<std::string> names;
    names.reserve(scenes.size());
    for (const Json scene : scenes) names.push_back(name_of(scene, "scene", names.size()));
    document.context().set_scenes(names);
    if (scenes.empty()) return std::nullopt;

    const std::string& wanted = document.context().options().scene;
    const Json usual = document.root()["scene"];
    const size_t chosen = !wanted.empty() ? choose(names, wanted, "scene")
                          : usual         ? usual.index(scenes.size())
                                          : 0;
    std::set<uint32_t> roots;
    for (const Json root : scenes[chosen]["nodes"].items()) {
        roots.insert(root.index(document.list("nodes").size()));
    }
    return roots;
}

struct Hierarchy {
    std::vector<std::optional<uint32_t>> parents;
    std::vector<uint32_t> order;  ///< The file's, except that parents come first.
};

Hierarchy read_hierarchy(const std::vector<Json>& nodes) {
    Hierarchy tree{std::vector<std::optional<uint32_t>>(nodes.size()), {}};
    for (uint32_t i = 0; i < nodes.size(); ++i) {
        within("node", i, [&] {
            for (const Json child : nodes[i]["children"].items()) {
                std::optional<uint32_t>& parent = tree.parents[child.index(nodes.size())];
                if (parent && *parent != i) {
                    throw Error(fmt::format("its child {} has two parents, or is in a cycle",
                                            child.size()));
                }
                parent = i;
            }
        });
    }
    std::vector<std::optional<uint32_t>> reached_from(nodes.size());
    for (uint32_t i = 0; i < nodes.size(); ++i) {
        const size_t first = tree.order.size();
        std::optional<uint32_t> node = i;
        for (; node && !reached_from[*node]; node = tree.parents[*node]) {
            reached_from[*node] = i;
            tree.order.push_back(*node);
        }
        if (node && reached_from[*node] == i) {
            throw Error(fmt::format("node {} is its own ancestor, in a cycle", *node));
        }
        std::reverse(tree.order.begin() + first, tree.order.end());
    }
    return tree;
}

Skin read_skin(const Document& document, Json entry, std::span<const uint32_t> places) {
    Skin skin;
    for (const Json joint : entry["joints"].items()) {
        skin.joints.push_back(places[joint.index(places.size())]);
    }
    skin.inverse_binds.assign(skin.joints.size(), DMat4(1.0));
    if (const Json reference = entry["inverseBindMatrices"]) {
        Accessor matrices = read_accessor(document, reference);
        if (matrices.components != 16 || matrices.count < skin.joints.size()) {
            reference.reject("not a matrix for each joint");
        }
        matrices.count = skin.joints.size();
        std::ranges::transform(matrices.read<glm::mat4>(), skin.inverse_binds.begin(),
                               [](const glm::mat4& m) { return DMat4(glm::dmat4x3(m)); });
    }
    return skin;
}

}  // namespace

std::vector<uint32_t> read_nodes(const Document& document, Model& model) {
    const std::vector<Json>& entries = document.list("nodes");
    const std::vector<Json> lights =
        document.root().extension("KHR_lights_punctual")["lights"].items();
    const Hierarchy tree = read_hierarchy(entries);
    const std::optional<std::set<uint32_t>> roots = scene_roots(document);
    if (!roots) document.context().warn("the file has no scene, so all of it is shown");

    std::vector<uint32_t> places(entries.size());
    std::vector<bool> shown(entries.size());
    for (const uint32_t i : tree.order) {
        within("node", i, [&] {
            const Json entry = entries[i];
            const std::optional<uint32_t> parent = tree.parents[i];
            Node node{.name = name_of(entry, "node", i)};
            if (parent) node.parent = places[*parent];
            node.transform = {entry["translation"].vector(DVec3(0.0)),
                              rotation_from(entry["rotation"].vector(glm::dvec4(0, 0, 0, 1))),
                              entry["scale"].vector(DVec3(1.0))};
            if (entry["matrix"]) node.matrix = matrix_from(entry["matrix"]);
            shown[i] = ((parent && shown[*parent]) || (roots ? roots->contains(i) : !parent)) &&
                       entry.extension("KHR_node_visibility")["visible"].flag(true);
            if (shown[i]) read_contents(document, entry, lights, node);
            places[i] = model.nodes.size();
            model.nodes.push_back(std::move(node));
        });
    }
    if (entries.empty()) {
        for (uint32_t m = 0; m < document.list("meshes").size(); ++m) {
            model.nodes.push_back(
                {.name = name_of(document.list("meshes")[m], "mesh", m), .shape = m});
        }
    }
    for (const Json skin : document.list("skins")) {
        model.skins.push_back(
            within("skin", model.skins.size(), [&] { return read_skin(document, skin, places); }));
    }
    return places;
}

}  // namespace triptych::gltf
