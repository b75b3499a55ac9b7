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

/// STL repeats each vertex for every facet, so equal ones are merged.
WeldKey key_for(Vec3 p, uint32_t srgb) {
    return {std::bit_cast<uint32_t>(p.x), std::bit_cast<uint32_t>(p.y),
            std::bit_cast<uint32_t>(p.z), srgb};
}

Vec3 position_in(const WeldKey& key) {
    return std::bit_cast<Vec4>(key);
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
    const auto key_of = [&](size_t corner) {
        const char* p = facets + corner / 3 * facet_bytes + (corner % 3 + 1) * sizeof(Vec3);
        return std::optional(key_for({load<float>(p), load<float>(p + 4), load<float>(p + 8)},
                                     colored ? colors(attribute(corner / 3)) : 0));
    };
    context.report("Joining vertices", 0.2f);
    Mesh mesh{.name = "mesh", .indices = large_vector<uint32_t>(3 * count)};
    const auto resize = [&](size_t vertices) {
        context.report("Joining vertices", 0.7f);
        mesh.positions = large_vector<Vec3>(vertices);
        if (colored) mesh.colors = large_vector<Rgba16>(vertices);
    };
    weld_corners(mesh.indices, 0, key_of, resize, [&](size_t vertex, const WeldKey& key) {
        mesh.positions[vertex] = position_in(key);
        if (colored) mesh.colors[vertex] = linear_color(key[3]);
    });
    return mesh;
}

struct TextPiece {
    std::vector<DVec3> vertices;
    size_t facets = 0;
    std::optional<bool> ends_closed;  ///< Nothing if the piece has no word.
};

DVec3 read_vertex(TextCursor& cursor) {
    return {cursor.number(), cursor.number(), cursor.number()};
}

/// The quick way through a facet that is spelt as nearly all are. Otherwise nothing is consumed.
bool read_usual_facet(TextCursor& cursor, TextPiece& piece) {
    TextCursor ahead = cursor;
    const auto next_is = [&](std::string_view words) {
        return ahead.find_word() && ahead.accept_words(words);
    };
    if (!next_is("facet normal")) return false;
    ahead.next_line();
    if (!next_is("outer loop")) return false;
    std::array<DVec3, 3> corners;
    for (DVec3& corner : corners) {
        if (!next_is("vertex")) return false;
        corner = read_vertex(ahead);
    }
    if (!next_is("endloop") || !next_is("endfacet")) return false;
    piece.vertices.insert(piece.vertices.end(), corners.begin(), corners.end());
    ++piece.facets;
    cursor = ahead;
    return true;
}

TextPiece read_text_piece(TextCursor cursor) {
    TextPiece piece;
    std::vector<DVec3>& vertices = piece.vertices;
    bool in_name = false;
    bool quick = true;  // Until a facet is spelt otherwise.
    std::optional<size_t> facet_start;
    for (;;) {
        if (cursor.line_is_over()) in_name = false;
        if (!cursor.find_word()) return piece;
        if (quick && !in_name && read_usual_facet(cursor, piece)) {
            piece.ends_closed = false;
            continue;
        }
        const TextCursor before = cursor;
        const std::string_view word = cursor.word();
        if (!in_name && is_keyword(word, "vertex")) {
            vertices.push_back(read_vertex(cursor));
        } else if (is_keyword(word, "facet")) {
            // The winding decides the normal, so the one that is written is skipped unread.
            const bool has_normal = is_keyword(TextCursor(cursor).word(), "normal");
            if (in_name && !has_normal) continue;
            for (int i = 0; has_normal && i < 4; ++i) cursor.word();
            facet_start = vertices.size();
            quick = false;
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

/// Judged from the first, middle and last pieces.
DVec3 origin_of(std::span<const TextCursor> cursors) {
    std::vector<DVec3> samples;
    for (const size_t i : std::set<size_t>{0, cursors.size() / 2, cursors.size() - 1}) {
        const std::vector<DVec3> vertices = read_text_piece(cursors[i]).vertices;
        samples.insert(samples.end(), vertices.begin(), vertices.end());
    }
    return typical_origin(samples);
}

/// Each piece is welded while it is still in cache.
struct WeldedPiece {
    TextPiece text;
    std::vector<uint32_t> indices;
    std::vector<WeldKey> keys;
    size_t first_index = 0;
    size_t first_vertex = 0;
};

WeldedPiece weld_piece(TextPiece text, DVec3 offset) {
    const std::vector<DVec3> vertices = std::exchange(text.vertices, {});
    KeyTable table(vertices.size());
    std::vector<uint32_t> indices(vertices.size());
    for (size_t i = 0; i < vertices.size(); ++i)
        indices[i] = table.number_of(key_for(vertices[i] - offset, 0));
    return {std::move(text), std::move(indices), table.take_keys()};
}

Mesh read_text(std::string_view text, DVec3& offset, ImportContext& context) {
    context.set_format("STL (text)");
    const std::vector<TextCursor> cursors = TextCursor(text, context).split();
    offset = origin_of(cursors);
    std::vector<WeldedPiece> pieces(cursors.size());
    Stage stage(context, "Parsing", 0.1f, 0.85f, pieces.size());
    for_each_index(pieces.size(), [&](size_t i) {
        pieces[i] = weld_piece(read_text_piece(cursors[i]), offset);
        stage.advance();
    });
    size_t corners = 0;
    size_t vertices = 0;
    size_t facets = 0;
    bool closed = false;
    for (WeldedPiece& piece : pieces) {
        piece.first_index = std::exchange(corners, corners + piece.indices.size());
        piece.first_vertex = std::exchange(vertices, vertices + piece.keys.size());
        facets += piece.text.facets;
        closed = piece.text.ends_closed.value_or(closed);
    }
    if (!closed) throw Error("the file is cut short: it does not end with 'endsolid'");
    if (corners != 3 * facets) throw Error("a facet must have three vertices");

    Mesh mesh{.name = "mesh",
              .indices = large_vector<uint32_t>(corners),
              .positions = large_vector<Vec3>(vertices)};
    for_each_index(pieces.size(), [&](size_t i) {
        const WeldedPiece& piece = pieces[i];
        std::ranges::transform(piece.indices, mesh.indices.data() + piece.first_index,
                               [&](uint32_t index) { return index + piece.first_vertex; });
        std::ranges::transform(piece.keys, mesh.positions.data() + piece.first_vertex, position_in);
    });
    return mesh;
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
