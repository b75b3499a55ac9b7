// Read here because Assimp cannot follow references between an archive's parts, which is how
// today's slicers save every project.

#include <fast_float/fast_float.h>

#include "render/import/3mf/xml_tags.h"
#include "render/import/3mf/zip_archive.h"
#include "render/import/common/classic_material.h"
#include "render/import/common/geometry.h"
#include "render/import/common/text.h"
#include "render/import/polygons/polygon_mesh.h"
#include "render/import/polygons/weld.h"
#include "render/import/readers.h"

namespace triptych {
namespace {

constexpr size_t most_placements = 250'000;
constexpr size_t deepest_nesting = 64;
constexpr uint32_t uncolored = 0xffcbcbcb;

struct Reference {
    std::string part;
    uint32_t object = 0;
    DMat4 transform{1.0};
};

struct Object {
    std::string name;
    std::vector<Reference> components;
    std::optional<Geometry> geometry;
    std::optional<uint32_t> shape;  ///< Once it has been added to the model.
};

/// One XML file of the archive.
struct ModelPart {
    std::map<uint32_t, Object> objects;
    std::vector<Reference> build;
    bool textured = false;
};

/// Reads the number at the start of `text`, and moves past it.
template <class T>
T take_number(std::string_view& text) {
    using enum fast_float::chars_format;
    T value{};
    const auto result = fast_float::from_chars_advanced(
        text.data(), text.data() + text.size(), value,
        fast_float::parse_options(general | allow_leading_plus | skip_white_space));
    const std::string_view rest(result.ptr, text.data() + text.size());
    if (result.ec != std::errc() || (!rest.empty() && rest[0] > ' ')) {
        throw Error(fmt::format("expected a number, found {}", in_quotes(text)));
    }
    text = rest;
    return value;
}

template <class T = uint32_t>
T number_in(std::string_view text) {
    return take_number<T>(text);
}

/// From "#RRGGBB", with or without alpha, to sRGB bytes with red lowest.
uint32_t color_in(std::string_view text) {
    uint32_t rgb = 0;
    if (text.size() < 7 ||
        fast_float::from_chars(&text[1], text.data() + 7, rgb, 16).ptr != text.data() + 7) {
        throw Error(fmt::format("expected a colour, found {}", in_quotes(text)));
    }
    return rgb >> 16 | (rgb & 0xff00) | (rgb & 0xff) << 16 | 0xff000000;
}

class PartReader {
public:
    PartReader(std::string path, ImportContext& context)
        : path_(std::move(path)), context_(context) {}

    ModelPart read(std::string_view text) {
        for (XmlTags tag(text); tag.next();) {
            const std::string_view name = tag.name();
            if (name == "triangle") {
                read_triangle(tag);
            } else if (name == "vertex") {
                vertices_.emplace_back(number_in<double>(tag["x"]), number_in<double>(tag["y"]),
                                       number_in<double>(tag["z"]));
            } else if (name == "object") {
                finish_object();
                object_ = &part_.objects[number_in(tag["id"])];
                object_->name = printable(tag["name"]);
                object_palette_ = tag["pid"];
                object_color_ = color_of(object_palette_, tag["pindex"]);
            } else if (name == "component" && object_) {
                object_->components.push_back(reference_in(tag));
            } else if (name == "item") {
                part_.build.push_back(reference_in(tag));
            } else if (name == "basematerials" || name == "colorgroup") {
                palette_ = &palettes_[tag["id"]];
            } else if ((name == "base" || name == "color") && palette_) {
                palette_->push_back(color_in(tag[name == "base" ? "displaycolor" : "color"]));
            } else if (name == "texture2d") {
                part_.textured = true;
            } else if (name == "beamlattice") {
                context_.warn("beam lattices are ignored");
            }
        }
        finish_object();
        return std::move(part_);
    }

private:
    uint32_t color_of(std::string_view palette, std::string_view index) const {
        const auto found = palettes_.find(palette);
        if (found == palettes_.end() || index.empty()) return uncolored;
        if (number_in(index) >= found->second.size())
            throw Error(fmt::format("colour {} is out of range", index));
        return found->second[number_in(index)];
    }

    void read_triangle(const XmlTags& tag) {
        if (indices_.size() % items_per_block == 0) context_.throw_if_cancelled();
        indices_.insert(indices_.end(),
                        {number_in(tag["v1"]), number_in(tag["v2"]), number_in(tag["v3"])});
        if (palettes_.empty()) return;
        colors_.resize(indices_.size() - 3, object_color_);
        const std::string_view palette = tag["pid"].empty() ? object_palette_ : tag["pid"];
        for (const char* corner : {"p1", "p2", "p3"}) {
            const std::string_view index = tag[corner].empty() ? tag["p1"] : tag[corner];
            colors_.push_back(index.empty() ? object_color_ : color_of(palette, index));
        }
    }

    Reference reference_in(const XmlTags& tag) const {
        Reference reference{tag["path"].empty() ? path_ : lower_case(tag["path"]),
                            number_in(tag["objectid"])};
        std::string_view numbers = tag["transform"];
        for (int i = 0; i < 12 && !tag["transform"].empty(); ++i) {
            reference.transform[i / 3][i % 3] = take_number<double>(numbers);
        }
        return reference;
    }

    void finish_object() {
        if (object_ && !indices_.empty()) {
            check_indices(indices_, vertices_.size(), "vertex");
            const bool colored =
                std::ranges::any_of(colors_, [](uint32_t c) { return c != uncolored; });
            const DVec3 offset = typical_origin(vertices_);
            Mesh mesh{.name = object_->name, .indices = large_vector<uint32_t>(indices_.size())};
            weld_corners(
                mesh.indices, 0,
                [&](size_t i) {
                    return std::optional(WeldKey{indices_[i], colored ? colors_[i] : 0});
                },
                [&](size_t count) {
                    mesh.positions.resize(count);
                    mesh.colors.resize(colored ? count : 0);
                },
                [&](size_t vertex, const WeldKey& key) {
                    mesh.positions[vertex] = vertices_[key[0]] - offset;
                    if (colored) mesh.colors[vertex] = linear_color(key[1]);
                });
            object_->geometry = repaired_geometry(std::move(mesh), context_);
            object_->geometry->offset = offset;
        }
        vertices_.clear();
        indices_.clear();
        colors_.clear();
    }

    std::string path_;
    ImportContext& context_;
    ModelPart part_;
    std::map<std::string_view, std::vector<uint32_t>> palettes_;
    std::vector<uint32_t>* palette_ = nullptr;
    Object* object_ = nullptr;
    std::string_view object_palette_;
    uint32_t object_color_ = uncolored;
    std::vector<DVec3> vertices_;
    std::vector<uint32_t> indices_;
    std::vector<uint32_t> colors_;
};

std::string root_part_of(const ZipArchive& archive) {
    const Bytes relationships = archive.extract("_rels/.rels");
    for (XmlTags tag(utf8_text(relationships.view())); tag.next();) {
        if (tag["Type"].ends_with("/3dmodel")) return lower_case(tag["Target"]);
    }
    throw Error("the archive names no model");
}

/// Only the root may refer to other parts.
std::map<std::string, ModelPart> read_parts(const ZipArchive& archive, const std::string& root,
                                            ImportContext& context) {
    const auto read = [&](const std::string& path) {
        return PartReader(path, context).read(utf8_text(archive.extract(path).view()));
    };
    context.report("Parsing", 0.1f);
    std::map<std::string, ModelPart> parts;
    const ModelPart& first = parts[root] = read(root);
    std::vector<std::string> others;
    const auto note_part = [&](const Reference& reference) {
        if (parts.try_emplace(reference.part).second) others.push_back(reference.part);
    };
    std::ranges::for_each(first.build, note_part);
    for (const auto& [id, object] : first.objects)
        std::ranges::for_each(object.components, note_part);
    Stage stage(context, "Parsing", 0.2f, 0.9f, others.size());
    for_each_index(others.size(), [&](size_t i) {
        parts.at(others[i]) = read(others[i]);
        stage.advance();
    });
    return parts;
}

void place(const Reference& reference, std::optional<uint32_t> parent, size_t depth,
           std::map<std::string, ModelPart>& parts, Model& model) {
    if (depth > deepest_nesting) throw Error("its components form a cycle, or nest too deeply");
    if (model.nodes.size() == most_placements) {
        throw Error(fmt::format("more than the limit of {} placed objects", most_placements));
    }
    const auto part = parts.find(reference.part);
    if (part == parts.end() || !part->second.objects.contains(reference.object)) {
        throw Error(
            fmt::format("{} has no object {}", in_quotes(reference.part), reference.object));
    }
    Object& object = part->second.objects.at(reference.object);
    if (object.geometry && !object.shape) {
        object.shape = model.shapes.size();
        model.shapes.push_back(
            {Part{*object.shape, object.geometry->mesh->colors.empty() ? 0u : 1u}});
        model.geometries.push_back(*object.geometry);
    }
    const uint32_t node = model.nodes.size();
    model.nodes.push_back({.name = object.name,
                           .parent = parent,
                           .matrix = reference.transform,
                           .shape = object.shape});
    for (const Reference& component : object.components)
        place(component, node, depth + 1, parts, model);
}

}  // namespace

Model read_3mf(std::string_view bytes, ImportContext& context) {
    context.set_format("3MF");
    const ZipArchive archive(bytes);
    const std::string root = root_part_of(archive);
    std::map<std::string, ModelPart> parts = read_parts(archive, root, context);
    if (std::ranges::any_of(parts, [](const auto& entry) { return entry.second.textured; })) {
        if (parts.size() == 1) return read_with_assimp(bytes, context);
        context.warn("the textures of a 3MF in several parts are ignored");
    }
    Model model{.up = UpAxis::z};
    model.add_material("default", neutral_material(false));
    model.add_material("colours", neutral_material(true));
    for (const Reference& item : parts.at(root).build) place(item, std::nullopt, 0, parts, model);
    return model;
}

}  // namespace triptych
