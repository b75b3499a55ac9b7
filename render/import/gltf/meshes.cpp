#include <fmt/ranges.h>

#include <numeric>
#include <utility>

#include "render/import/common/geometry.h"
#include "render/import/gltf/accessor.h"
#include "render/import/gltf/sections.h"

namespace triptych::gltf {
namespace {

enum class Mode { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

constexpr size_t mode_count = 7;

Topology topology_of(Mode mode) {
    if (mode == Mode::points) return Topology::points;
    return mode < Mode::triangles ? Topology::lines : Topology::triangles;
}

/// Strips, loops and fans as separate primitives.
std::vector<uint32_t> unrolled(std::vector<uint32_t> v, Mode mode) {
    if (mode == Mode::points || mode == Mode::lines || mode == Mode::triangles) return v;
    if (mode == Mode::line_loop && v.size() > 1) v.push_back(v[0]);
    std::vector<uint32_t> list;
    if (topology_of(mode) == Topology::lines) {
        for (size_t i = 1; i < v.size(); ++i) list.insert(list.end(), {v[i - 1], v[i]});
        return list;
    }
    for (size_t i = 0; i + 2 < v.size(); ++i) {
        if (mode == Mode::triangle_fan) {
            list.insert(list.end(), {v[i + 1], v[i + 2], v[0]});
        } else {
            list.insert(list.end(), {v[i], v[i + 1 + i % 2], v[i + 2 - i % 2]});
        }
    }
    return list;
}

/// Reads one primitive, and of its vertices only those that it uses.
class PrimitiveReader {
public:
    PrimitiveReader(const Document& document, Json primitive)
        : document_(document), primitive_(primitive) {
        if (primitive.extension("KHR_draco_mesh_compression")) {
            draco_ = decode_draco(document, primitive);
        }
    }

    Geometry read(std::string name, UvSources uv_sources) {
        Mesh mesh{.name = std::move(name)};
        const Accessor positions = attribute("POSITION");
        vertex_count_ = positions.count;
        read_connectivity(mesh);
        if (mesh.indices.empty()) return repaired_geometry(std::move(mesh), document_.context());
        if (mesh.topology == Topology::points) {
            selection_ = std::exchange(mesh.indices, {});
        } else {
            selection_ = skip_unused_vertices(mesh.indices, vertex_count_);
        }

        mesh.positions = values<Vec3>(positions, "POSITION");
        mesh.normals = values<Vec3>("NORMAL");
        mesh.tangents = values<Vec4>("TANGENT");
        for (size_t set = 0; set < 2; ++set) {
            mesh.uvs[set] = values<Vec2>(fmt::format("TEXCOORD_{}", uv_sources[set]));
        }
        const std::vector<Vec4> colors = values<Vec4>("COLOR_0");
        mesh.colors = large_vector<Rgba16>(colors.size());
        for_each_item(colors.size(), [&](size_t i) { mesh.colors[i] = to_rgba16(colors[i]); });

        Geometry geometry = repaired_geometry(std::move(mesh), document_.context());
        if (geometry.mesh->topology == Topology::points && geometry.dropped > 0) {
            const std::vector<Vec3> all = positions.read<Vec3>();
            std::erase_if(selection_, [&](uint32_t i) { return !is_usable_position(all[i]); });
            if (selection_.empty()) return geometry;
        }
        read_deformation(geometry);
        return geometry;
    }

private:
    Accessor attribute(std::string_view name) const {
        const auto decoded = draco_.attributes.find(name);
        if (decoded != draco_.attributes.end()) return decoded->second;
        return read_accessor(document_, primitive_["attributes"][name]);
    }

    template <class T>
    std::vector<T> values(const Accessor& accessor, std::string_view name) const {
        if (accessor.count < vertex_count_) {
            throw Error(fmt::format("{} has {} values for {} vertices", name, accessor.count,
                                    vertex_count_));
        }
        if (accessor.components < std::min<size_t>(T::length(), 3)) {
            throw Error(fmt::format("{} has too few components", name));
        }
        Accessor fitted = accessor;
        fitted.count = vertex_count_;
        return fitted.read<T>(selection_);
    }

    template <class T>
    std::vector<T> values(std::string_view name) const {
        return primitive_["attributes"][name] ? values<T>(attribute(name), name) : std::vector<T>();
    }

    void read_connectivity(Mesh& mesh) {
        const Json code = primitive_["mode"];
        Mode mode = code ? static_cast<Mode>(code.index(mode_count)) : Mode::triangles;
        std::vector<uint32_t> indices;
        if (!draco_.indices.empty()) {
            indices = std::move(draco_.indices);
            mode = Mode::triangles;
        } else if (primitive_["indices"]) {
            indices = read_accessor(document_, primitive_["indices"]).read_indices();
        } else {
            indices = large_vector<uint32_t>(vertex_count_);
            std::iota(indices.begin(), indices.end(), 0u);
        }
        check_indices(indices, vertex_count_, "vertex");
        mesh.topology = topology_of(mode);
        mesh.indices = unrolled(std::move(indices), mode);
        const size_t spare = mesh.indices.size() % static_cast<size_t>(mesh.topology);
        mesh.indices.resize(mesh.indices.size() - spare);
        document_.context().warn_count("indices that complete no primitive, ignored", spare);
    }

    void read_deformation(Geometry& geometry) const {
        for (const Json target : primitive_["targets"].items()) {
            const auto offsets = [&](std::string_view name) {
                if (!target[name]) return std::vector<Vec3>();
                return values<Vec3>(read_accessor(document_, target[name]), name);
            };
            geometry.targets.push_back(
                {offsets("POSITION"), offsets("NORMAL"), offsets("TANGENT")});
        }
        for (size_t set = 0;; ++set) {
            const std::vector<Vec4> joints = values<Vec4>(fmt::format("JOINTS_{}", set));
            Influences influences{.weights = values<Vec4>(fmt::format("WEIGHTS_{}", set))};
            if (joints.empty() || influences.weights.empty()) break;
            for (const Vec4 four : joints) influences.joints.push_back(to_rgba16(four / 65535.0f));
            geometry.influences.push_back(std::move(influences));
        }
    }

    const Document& document_;
    Json primitive_;
    DracoData draco_;
    size_t vertex_count_ = 0;
    std::vector<uint32_t> selection_;  ///< Empty for all vertices.
};

struct GeometryJob {
    size_t mesh;
    Json primitive;
    UvSources uv_sources;
};

/// Equal for primitives that read the same data, which then share one geometry.
std::string identity_of(const GeometryJob& job) {
    const Json primitive = job.primitive;
    std::string key =
        fmt::format("{} {} {} {}", job.uv_sources, primitive["mode"].number(-1),
                    primitive["indices"].number(-1),
                    primitive.extension("KHR_draco_mesh_compression")["bufferView"].number(-1));
    std::vector<Json> groups = primitive["targets"].items();
    groups.push_back(primitive["attributes"]);
    for (const Json group : groups) {
        for (const Json entry : group.members()) {
            fmt::format_to(std::back_inserter(key), " {} {}", entry.key(), entry.size());
        }
        key += ';';
    }
    return key;
}

Part part_for(const Document& document, Json primitive, size_t variant_count) {
    const size_t material_count = document.list("materials").size();
    Part part;
    part.material =
        primitive["material"] ? primitive["material"].index(material_count) : material_count;
    for (const Json mapping : primitive.extension("KHR_materials_variants")["mappings"].items()) {
        for (const Json variant : mapping["variants"].items()) {
            part.variant_materials[variant.index(variant_count)] =
                mapping["material"].index(material_count);
        }
    }
    return part;
}

}  // namespace

void read_meshes(const Document& document, Model& model) {
    const std::vector<Json>& meshes = document.list("meshes");
    std::set<uint32_t> drawn;
    for (const Node& node : model.nodes) {
        if (node.shape) drawn.insert(*node.shape);
    }

    std::vector<GeometryJob> jobs;
    std::map<std::string, uint32_t> known;
    model.shapes.resize(meshes.size());
    for (const uint32_t m : drawn) {
        within("mesh", m, [&] {
            for (const Json primitive : meshes[m]["primitives"].items()) {
                if (!primitive["attributes"]["POSITION"]) {
                    document.context().warn_count("primitives without positions, ignored", 1);
                    continue;
                }
                const Json material = primitive["material"];
                const GeometryJob job{
                    m, primitive,
                    uv_sources_of(material ? document.at("materials", material) : Json())};
                const auto [entry, is_new] = known.emplace(identity_of(job), jobs.size());
                if (is_new) jobs.push_back(job);
                model.shapes[m].push_back(part_for(document, primitive, model.variants.size()));
                model.shapes[m].back().geometry = entry->second;
            }
        });
    }

    model.geometries.resize(jobs.size());
    Stage stage(document.context(), "Reading meshes", 0.15f, 0.6f, jobs.size());
    for_each_index(jobs.size(), [&](size_t i) {
        const GeometryJob& job = jobs[i];
        model.geometries[i] = within("mesh", job.mesh, [&] {
            return PrimitiveReader(document, job.primitive)
                .read(name_of(meshes[job.mesh], "mesh", job.mesh), job.uv_sources);
        });
        stage.advance();
    });
}

}  // namespace triptych::gltf
