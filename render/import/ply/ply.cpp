#include <fmt/ranges.h>

#include <utility>

#include "kernels/core/color.h"
#include "render/import/common/classic_material.h"
#include "render/import/common/geometry.h"
#include "render/import/common/text.h"
#include "render/import/ply/ply_file.h"
#include "render/import/polygons/polygon_mesh.h"
#include "render/import/polygons/weld.h"
#include "render/import/readers.h"

namespace triptych {
namespace {

using ply::Batch;
using ply::Type;

/// The numbers of some properties that belong together; empty if the element lacks any.
using Fields = std::vector<size_t>;
using Spellings = std::initializer_list<std::initializer_list<std::string_view>>;

/// What the properties of one element mean.
struct Layout {
    Fields position, normal, uv, color, splat_color;
    Fields indices, corner_uvs, texture, edge;
    Type color_type = Type::u8;

    Layout(const ply::Element& element, ImportContext& context) {
        std::set<size_t> used;
        const auto find = [&](Spellings spellings, bool lists = false) {
            for (const auto& names : spellings) {
                Fields fields;
                for (const std::string_view name : names) {
                    const auto it =
                        std::ranges::find(element.properties, name, &ply::Property::name);
                    if (it == element.properties.end() || it->length_type.has_value() != lists)
                        break;
                    fields.push_back(it - element.properties.begin());
                }
                if (fields.size() < names.size()) continue;
                used.insert(fields.begin(), fields.end());
                return fields;
            }
            return Fields();
        };
        if (element.name == "vertex") {
            position = find({{"x", "y", "z"}});
            if (position.empty()) throw Error("the vertices have no x, y and z");
            normal = find({{"nx", "ny", "nz"}, {"normal_x", "normal_y", "normal_z"}});
            uv = find(
                {{"s", "t"}, {"u", "v"}, {"texture_u", "texture_v"}, {"texture_s", "texture_t"}});
            splat_color = find({{"f_dc_0", "f_dc_1", "f_dc_2"}});
        } else if (element.name == "face" || element.name == "tristrips") {
            indices = find({{"vertex_indices"}, {"vertex_index"}}, true);
            if (indices.empty()) throw Error("the faces have no vertex_indices");
            corner_uvs = find({{"texcoord"}}, true);
            texture = find({{"texnumber"}});
        } else if (element.name == "edge") {
            edge = find({{"vertex1", "vertex2"}});
        }
        if (used.empty()) {
            context.note(fmt::format("the element {} is ignored", in_quotes(element.name)));
            return;
        }
        color = find({{"red", "green", "blue"},
                      {"r", "g", "b"},
                      {"diffuse_red", "diffuse_green", "diffuse_blue"}});
        if (!color.empty()) color_type = element.properties[color[0]].type;
        std::vector<std::string_view> ignored;
        for (size_t i = 0; i < element.properties.size(); ++i) {
            if (!used.contains(i)) ignored.push_back(element.properties[i].name);
        }
        if (ignored.empty()) return;
        context.note(fmt::format("{} properties ignored: {}", element.name,
                                 in_quotes(fmt::to_string(fmt::join(ignored, ", ")))));
    }
};

DVec3 triple(const Batch& batch, const Fields& fields, size_t record) {
    const auto value = [&](size_t i) { return batch.columns[fields[i]].values[record]; };
    return {value(0), value(1), fields.size() > 2 ? value(2) : 0.0};
}

/// From values between 0 and 255.
uint32_t packed_srgb(Vec3 color) {
    const auto byte = [](float x) {
        return x > 0.0f ? static_cast<uint32_t>(std::min(x, 255.0f) + 0.5f) : 0;
    };
    return byte(color.x) | byte(color.y) << 8 | byte(color.z) << 16 | 0xff000000;
}

/// Whole numbers are sRGB, and so are floats that count to 255. Floats up to one are linear.
bool is_linear(Vec3 color, Type type) {
    return type >= Type::f32 && max_component(color) <= 1.0f;
}

Vec3 srgb_bytes(Vec3 color, Type type) {
    if (type == Type::u16) return color / 257.0f;
    if (!is_linear(color, type)) return color;
    return 255.0f * Vec3(linear_to_srgb(color.x), linear_to_srgb(color.y), linear_to_srgb(color.z));
}

class PlyReader {
public:
    PlyReader(const ply::Header& header, ImportContext& context)
        : header_(header), context_(context) {
        for (const ply::Element& element : header.elements) {
            const Layout& layout = layouts_.emplace_back(element, context);
            if (layout.position.empty()) continue;
            if (vertex_count_ > 0) throw Error("there are two vertex elements");
            vertex_count_ = element.count;
            if (header.byte_order && element.properties[layout.position[0]].type == Type::f32) {
                mesh_.positions = large_vector<Vec3>(vertex_count_);
            } else {
                exact_positions_ = large_vector<DVec3>(vertex_count_);
            }
            if (!layout.normal.empty()) mesh_.normals = large_vector<Vec3>(vertex_count_);
            if (!layout.uv.empty()) mesh_.uvs = large_vector<Vec2>(vertex_count_);
            if (!layout.color.empty() || !layout.splat_color.empty()) {
                mesh_.colors = large_vector<Rgba16>(vertex_count_);
            }
        }
    }

    void add(const Batch& batch) {
        const Layout& layout = layouts_[batch.element];
        if (!layout.position.empty()) return add_vertices(batch, layout);
        Piece piece;
        if (header_.elements[batch.element].name == "tristrips") {
            read_strips(batch.columns[layout.indices[0]], piece.faces);
        } else if (!layout.indices.empty()) {
            read_faces(batch, layout, piece);
        }
        for (size_t i = 0; i < batch.count && !layout.edge.empty(); ++i) {
            const DVec3 ends = triple(batch, layout.edge, i);
            piece.lines.insert(piece.lines.end(), {vertex(ends.x), vertex(ends.y)});
        }
        const std::scoped_lock lock(mutex_);
        pieces_.emplace(std::pair(batch.element, batch.first), std::move(piece));
    }

    /// Call once, after the last batch.
    PolygonMesh take_mesh(std::vector<uint32_t>& lines) {
        if (!exact_positions_.empty()) mesh_.set_positions(std::exchange(exact_positions_, {}));
        for (auto& [place, piece] : pieces_) {
            lines.insert(lines.end(), piece.lines.begin(), piece.lines.end());
            for (uint32_t& uv : piece.faces.corners[corner_uv]) uv += mesh_.uvs.size();
            mesh_.uvs.insert(mesh_.uvs.end(), piece.uvs.begin(), piece.uvs.end());
            if (!piece.faces.sizes.empty()) mesh_.blocks.push_back(std::move(piece.faces));
        }
        return std::move(mesh_);
    }

private:
    struct Piece {
        FaceBlock faces;
        std::vector<Vec2> uvs;
        std::vector<uint32_t> lines;
    };

    uint32_t vertex(double index) const {
        if (index >= 0.0 && index < static_cast<double>(vertex_count_))
            return static_cast<uint32_t>(index);
        throw Error(
            fmt::format("vertex index {} is out of range: there are {}", index, vertex_count_));
    }

    void add_vertices(const Batch& batch, const Layout& layout) {
        constexpr float first_harmonic = 0.2820948f;
        for (size_t i = 0, v = batch.first; i < batch.count; ++i, ++v) {
            if (exact_positions_.empty()) {
                mesh_.positions[v] = triple(batch, layout.position, i);
            } else {
                exact_positions_[v] = triple(batch, layout.position, i);
            }
            if (!layout.normal.empty()) mesh_.normals[v] = triple(batch, layout.normal, i);
            if (!layout.uv.empty()) {
                const DVec3 uv = triple(batch, layout.uv, i);
                mesh_.uvs[v] = {uv.x, 1.0 - uv.y};
            }
            if (!layout.color.empty()) {
                const Vec3 color = triple(batch, layout.color, i);
                mesh_.colors[v] =
                    is_linear(color, layout.color_type)
                        ? to_rgba16(Vec4(color, 1.0f))
                        : linear_color(packed_srgb(srgb_bytes(color, layout.color_type)));
            } else if (!layout.splat_color.empty()) {
                const Vec3 color =
                    0.5f + first_harmonic * Vec3(triple(batch, layout.splat_color, i));
                mesh_.colors[v] = linear_color(packed_srgb(255.0f * color));
            }
        }
    }

    void read_faces(const Batch& batch, const Layout& layout, Piece& piece) const {
        const ply::Column& lists = batch.columns[layout.indices[0]];
        const ply::Column* uvs =
            layout.corner_uvs.empty() ? nullptr : &batch.columns[layout.corner_uvs[0]];
        FaceBlock& block = piece.faces;
        block.corners[corner_position].reserve(lists.values.size());
        block.sizes.reserve(batch.count);
        KeyTable uv_table(uvs ? lists.values.size() : 0);
        for (size_t face = 0, at = 0, uv_at = 0; face < batch.count; ++face) {
            const uint32_t size = lists.lengths[face];
            const size_t start = std::exchange(at, at + size);
            const size_t uv_start = uvs ? std::exchange(uv_at, uv_at + uvs->lengths[face]) : 0;
            if (size < 3) continue;
            for (size_t k = 0; k < size; ++k) {
                block.corners[corner_position].push_back(vertex(lists.values[start + k]));
            }
            for (size_t k = uv_start; uvs && k < uv_start + size_t{2} * size; k += 2) {
                const Vec2 uv =
                    k + 1 < uv_at ? Vec2(uvs->values[k], 1.0 - uvs->values[k + 1]) : Vec2(0.0f);
                block.corners[corner_uv].push_back(
                    uv_table.number_of(std::bit_cast<WeldKey>(Vec4(uv, 0, 0))));
            }
            if (!layout.color.empty()) {
                const Vec3 color = srgb_bytes(triple(batch, layout.color, face), layout.color_type);
                block.corners[corner_color].resize(block.corners[corner_position].size(),
                                                   packed_srgb(color));
            }
            if (!layout.texture.empty()) {
                const double number = batch.columns[layout.texture[0]].values[face];
                const uint32_t material =
                    number > 0 && number < header_.texture_files.size() ? number : 0;
                if (material != block.runs.back().material)
                    block.runs.push_back({block.sizes.size(), material});
            }
            block.sizes.push_back(size);
        }
        for (const WeldKey& key : uv_table.take_keys())
            piece.uvs.emplace_back(std::bit_cast<Vec4>(key));
        context_.warn_count("faces with fewer than three corners, ignored",
                            batch.count - block.sizes.size());
    }

    void read_strips(const ply::Column& lists, FaceBlock& block) const {
        std::vector<uint32_t>& corners = block.corners[corner_position];
        const double* next = lists.values.data();
        for (const uint32_t length : lists.lengths) {
            size_t run = 0;
            for (const double* end = next + length; next != end; ++next) {
                run = *next == -1.0 || *next == absent ? 0 : run + 1;
                if (run < 3) continue;
                const int flip = run % 2 == 0 ? 1 : 0;
                corners.insert(corners.end(),
                               {vertex(next[flip - 2]), vertex(next[-1 - flip]), vertex(*next)});
            }
        }
        block.sizes.assign(corners.size() / 3, 3);
    }

    const ply::Header& header_;
    ImportContext& context_;
    std::vector<Layout> layouts_;
    size_t vertex_count_ = 0;
    PolygonMesh mesh_;
    std::vector<DVec3> exact_positions_;
    std::mutex mutex_;
    std::map<std::pair<size_t, size_t>, Piece> pieces_;
};

/// Editors save every kind of colour that they hold. A texture is the finest, then the vertices'
/// colours unless those are all alike. Returns whether colours remain.
bool keep_finest_colors(PolygonMesh& mesh, bool textured) {
    const bool on_faces = !mesh.blocks.empty() && !mesh.blocks[0].corners[corner_color].empty();
    const bool alike =
        std::ranges::adjacent_find(mesh.colors, std::not_equal_to()) == mesh.colors.end();
    if (textured || (on_faces && alike)) mesh.colors = {};
    if (on_faces && !textured && alike) return true;
    for (FaceBlock& block : mesh.blocks) block.corners[corner_color] = {};
    return !mesh.colors.empty();
}

}  // namespace

Model read_ply(std::string_view bytes, ImportContext& context) {
    const std::string_view file = utf8_text(bytes);
    const ply::Header header = ply::read_header(file, context);
    context.set_format(header.byte_order ? "PLY (binary)" : "PLY (text)");
    PlyReader reader(header, context);
    ply::read_records(file, header, context, [&](const Batch& batch) { reader.add(batch); });
    std::vector<uint32_t> lines;
    PolygonMesh mesh = reader.take_mesh(lines);

    Model model;
    std::vector<ClassicMaterial> materials;
    for (const std::string& name : header.texture_files) {
        materials.push_back({.name = name});
        if (mesh.uvs.empty()) continue;
        materials.back().maps[ClassicMap::diffuse] =
            map_from_file({name}, context.file().parent_path(), context);
    }
    if (materials.empty()) materials.push_back({.name = "default"});
    add_classic_materials(model, materials, context);
    const bool colored = keep_finest_colors(mesh, !model.textures.empty());
    for (Material& material : model.materials) {
        if (!material.map(TextureSlot::base_color).bound()) material = neutral_material(colored);
    }

    if (mesh.blocks.empty() && lines.empty()) {
        add_point_cloud(model, std::move(mesh), 0, context);
    } else {
        add_primitives(model, mesh, Topology::lines, std::move(lines), 0, context);
        add_polygons(model, std::move(mesh), context);
    }
    return model;
}

}  // namespace triptych
