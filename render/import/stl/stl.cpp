#include <utility>

#include "render/core/byte_reader.h"
#include "render/import/common/classic_material.h"
#include "render/import/common/geometry.h"
#include "render/import/common/text.h"
#include "render/import/common/text_cursor.h"
#include "render/import/polygons/polygon_mesh.h"
#include "render/import/polygons/weld.h"
#include "render/import/readers.h"

namespace triptych {
namespace {

constexpr size_t title_bytes = 80;
constexpr size_t header_bytes = title_bytes + 4;
constexpr size_t facet_bytes = 50;

/// STL repeats each vertex for every facet. `corner_at` gives a position and sRGB bytes.
template <class CornerAt>
Mesh welded_mesh(size_t corners, bool colored, const CornerAt& corner_at, ImportContext& context) {
    if (corners / 3 > max_mesh_triangles) {
        throw Error(fmt::format("more than the limit of {} triangles", max_mesh_triangles));
    }
    context.report("Joining vertices", 0.6f);
    Mesh mesh{.name = "mesh", .indices = large_vector<uint32_t>(corners)};
    const auto key_of = [&](size_t corner) {
        const auto [position, color] = corner_at(corner);
        const auto bits = std::bit_cast<std::array<uint32_t, 3>>(position);
        return std::optional(WeldKey{bits[0], bits[1], bits[2], color});
    };
    const auto resize = [&](size_t count) {
        context.report("Joining vertices", 0.8f);
        mesh.positions = large_vector<Vec3>(count);
        if (colored) mesh.colors = large_vector<Rgba16>(count);
    };
    weld_corners(mesh.indices, 0, key_of, resize, [&](size_t vertex, const WeldKey& key) {
        mesh.positions[vertex] = std::bit_cast<Vec4>(key);
        if (colored) mesh.colors[vertex] = linear_color(key[3]);
    });
    return mesh;
}

/// The two conventions for a facet's last 16 bits. Materialise's, announced in the title, has red
/// lowest and clears the top bit for a colour; VisCAM's has blue lowest and sets it.
class FacetColors {
public:
    explicit FacetColors(std::string_view title) {
        const size_t mark = title.substr(0, title_bytes - 4).find("COLOR=");
        materialise_ = mark != std::string_view::npos;
        if (materialise_) base_ = load<uint32_t>(&title[mark + 6]) | 0xff000000;
    }

    bool has_color(uint16_t bits) const {
        return materialise_ ? bits < 0x8000 && bits != 0 : bits >= 0x8000;
    }

    uint32_t operator()(uint16_t bits) const {
        if (!has_color(bits)) return base_;
        const auto byte = [&](int shift) { return (bits >> shift & 31u) * 255 / 31; };
        return byte(materialise_ ? 0 : 10) | byte(5) << 8 | byte(materialise_ ? 10 : 0) << 16 |
               0xff000000;
    }

private:
    bool materialise_;
    uint32_t base_ = 0xffcbcbcb;
};

Mesh read_binary(std::string_view bytes, ImportContext& context) {
    context.set_format("STL (binary)");
    if (bytes.size() < header_bytes) throw Error("the file is cut short, or is not STL");
    size_t count = load<uint32_t>(&bytes[title_bytes]);
    const size_t data_bytes = bytes.size() - header_bytes;
    if (count > data_bytes / facet_bytes) {
        throw Error(fmt::format("the file is cut short: it claims {} triangles and holds {}", count,
                                data_bytes / facet_bytes));
    }
    if (count == 0 && data_bytes % facet_bytes == 0) {
        count = data_bytes / facet_bytes;
        context.warn("the header gives no triangle count, so the file's size was used");
    }
    context.warn_count("bytes after the last triangle, ignored", data_bytes - count * facet_bytes);

    const FacetColors colors(bytes.substr(0, title_bytes));
    const char* facets = bytes.data() + header_bytes;
    const auto attribute = [&](size_t facet) {
        return load<uint16_t>(facets + (facet + 1) * facet_bytes - 2);
    };
    const bool colored =
        0 < count_items(count, [&](size_t i) { return colors.has_color(attribute(i)); });
    const auto corner_at = [&](size_t corner) {
        const char* p = facets + corner / 3 * facet_bytes + (corner % 3 + 1) * sizeof(Vec3);
        return std::pair(Vec3(load<float>(p), load<float>(p + 4), load<float>(p + 8)),
                         colored ? colors(attribute(corner / 3)) : 0);
    };
    return welded_mesh(3 * count, colored, corner_at, context);
}

struct TextPiece {
    std::vector<DVec3> vertices;
    size_t facets = 0;
    std::optional<bool> ends_closed;  ///< Nothing if the piece has no word.
};

TextPiece read_text_piece(TextCursor cursor) {
    TextPiece piece;
    std::vector<DVec3>& vertices = piece.vertices;
    bool in_name = false;
    std::optional<size_t> facet_start;
    for (;;) {
        if (cursor.line_is_over()) in_name = false;
        if (!cursor.find_word()) return piece;
        const TextCursor before = cursor;
        const std::string_view word = cursor.word();
        if (!in_name && is_keyword(word, "vertex")) {
            vertices.push_back(DVec3{cursor.number(), cursor.number(), cursor.number()});
        } else if (is_keyword(word, "facet")) {
            // The winding decides the normal, so the one that is written is skipped unread.
            const bool has_normal = is_keyword(TextCursor(cursor).word(), "normal");
            if (in_name && !has_normal) continue;
            for (int i = 0; has_normal && i < 4; ++i) cursor.word();
            facet_start = vertices.size();
            ++piece.facets;
            in_name = false;
        } else if (is_keyword(word, "solid") || is_keyword(word, "endsolid") ||
                   is_keyword(word, "end")) {
            if (!in_name) piece.ends_closed = lower_case(word[0]) == 'e';
            in_name = true;
        } else if (in_name) {
            continue;
        } else if (is_keyword(word, "endfacet")) {
            if (facet_start && vertices.size() != *facet_start + 3)
                cursor.fail("a facet must have three vertices");
        } else if (is_keyword(word, "color")) {
            cursor.next_line();
        } else if (!is_keyword(word, "outer") && !is_keyword(word, "loop") &&
                   !is_keyword(word, "endloop")) {
            if (!cursor.find_word()) cursor.expected("more");
            before.expected("a facet or a vertex");
        }
        if (!in_name) piece.ends_closed = false;
    }
}

Mesh read_text(std::string_view text, DVec3& offset, ImportContext& context) {
    context.set_format("STL (text)");
    const std::vector<TextCursor> cursors = TextCursor(text, context).split();
    std::vector<TextPiece> pieces(cursors.size());
    Stage stage(context, "Parsing", 0.1f, 0.6f, pieces.size());
    for_each_index(pieces.size(), [&](size_t i) {
        pieces[i] = read_text_piece(cursors[i]);
        stage.advance();
    });
    std::vector<size_t> firsts{0};
    size_t facets = 0;
    bool closed = false;
    for (const TextPiece& piece : pieces) {
        firsts.push_back(firsts.back() + piece.vertices.size());
        facets += piece.facets;
        closed = piece.ends_closed.value_or(closed);
    }
    if (!closed) throw Error("the file is cut short: it does not end with 'endsolid'");
    if (firsts.back() != 3 * facets) throw Error("a facet must have three vertices");

    std::vector<DVec3> samples;
    for (const TextPiece& piece : pieces) {
        for (size_t i = 0; i < piece.vertices.size(); i += pieces.size())
            samples.push_back(piece.vertices[i]);
    }
    offset = typical_origin(samples);
    std::vector<Vec3> positions = large_vector<Vec3>(firsts.back());
    for_each_index(pieces.size(), [&](size_t i) {
        std::ranges::transform(std::exchange(pieces[i].vertices, {}), positions.data() + firsts[i],
                               [&](DVec3 p) { return Vec3(p - offset); });
    });
    return welded_mesh(
        positions.size(), false, [&](size_t i) { return std::pair(positions[i], 0u); }, context);
}

bool has_binary_size(std::string_view bytes) {
    return bytes.size() >= header_bytes &&
           bytes.size() == header_bytes + facet_bytes * load<uint32_t>(&bytes[title_bytes]);
}

/// Many binary files start with "solid" too, but their numbers are not text.
bool has_text_structure(std::string_view bytes) {
    const std::string start = lower_case(trimmed(bytes.substr(0, 1024)));
    const auto is_control = [](unsigned char c) { return c < '\t'; };
    return start.find("solid") != std::string::npos && std::ranges::none_of(start, is_control);
}

bool is_utf16_text(std::string_view bytes) {
    std::string start = lower_case(bytes.substr(0, 1024));
    std::erase(start, '\0');
    return start.find("facet normal") != std::string::npos;
}

}  // namespace

bool looks_like_stl(std::string_view bytes) {
    return has_binary_size(bytes) || is_keyword(trimmed(bytes.substr(0, 64)).substr(0, 5), "solid");
}

Model read_stl(std::string_view bytes, ImportContext& context) {
    DVec3 offset(0.0);
    const bool is_text =
        !has_binary_size(bytes) && (has_text_structure(bytes) || is_utf16_text(bytes));
    Mesh mesh =
        is_text ? read_text(utf8_text(bytes), offset, context) : read_binary(bytes, context);
    Model model{.up = UpAxis::z};
    context.note("STL names no up axis; Z is assumed");
    const uint32_t material = model.add_material("default", neutral_material(!mesh.colors.empty()));
    add_part(model, repaired_geometry(std::move(mesh), context), material, offset);
    return model;
}

}  // namespace triptych
