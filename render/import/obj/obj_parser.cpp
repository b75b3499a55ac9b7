// The text is cut into pieces that are parsed in parallel. A first pass counts each piece's
// vertices, so the second knows where they go and what a negative index means.

#include "render/import/obj/obj_parser.h"

#include <utility>

#include "kernels/core/color.h"
#include "render/import/common/geometry.h"
#include "render/import/common/text.h"
#include "render/import/common/text_cursor.h"

namespace triptych::obj {
namespace {

/// Of positions, texture coordinates and normals, in the order of CornerField.
using Counts = std::array<size_t, 3>;

constexpr std::array<std::string_view, 3> field_names{"vertex", "texture coordinate", "normal"};

std::optional<CornerField> vertex_field(std::string_view keyword) {
    if (keyword.size() > 2 || lower_case(keyword[0]) != 'v') return std::nullopt;
    if (keyword.size() == 1) return corner_position;
    if (lower_case(keyword[1]) == 't') return corner_uv;
    if (lower_case(keyword[1]) == 'n') return corner_normal;
    return std::nullopt;
}

struct Census {
    Counts vertices{};
    size_t faces = 0;
};

Census take_census(TextCursor cursor) {
    Census census;
    for (; cursor.find_word(); cursor.next_line()) {
        const std::string_view keyword = cursor.word();
        if (const auto field = vertex_field(keyword)) ++census.vertices[*field];
        if (keyword == "f") ++census.faces;
    }
    return census;
}

struct Vertices {
    Counts counts;
    std::vector<DVec3> positions;
    std::vector<Vec2> uvs;
    std::vector<Vec3> normals;
};

/// What holds from a face on. What it leaves unset carries over, perhaps from an earlier piece.
struct StateChange {
    size_t face = 0;
    std::optional<std::string_view> material;
    std::optional<uint32_t> smoothing_group;
    Wires wires;
};

struct Piece {
    Counts first{};
    FaceBlock faces;
    std::vector<StateChange> changes{StateChange{}};
    std::vector<Vec3> colors;  ///< Up to the piece's last coloured vertex; NaN for one without.
    std::vector<std::string_view> library_lines;
};

class PieceParser {
public:
    PieceParser(TextCursor cursor, Piece& piece, Vertices& vertices, ImportContext& context)
        : cursor_(cursor),
          piece_(piece),
          vertices_(vertices),
          context_(context),
          seen_(piece.first) {}

    void run() {
        for (; cursor_.find_word(); cursor_.next_line()) {
            const std::string_view keyword = cursor_.word();
            if (const auto field = vertex_field(keyword)) {
                read_vertex(*field);
            } else if (is_keyword(keyword, "f") || is_keyword(keyword, "fo")) {
                read_face();
            } else {
                read_other(keyword);
            }
        }
        Corners& corners = piece_.faces.corners;
        for (const CornerField field : {corner_uv, corner_normal}) {
            if (corners[field].empty()) continue;
            corners[field].resize(corners[corner_position].size(), absent);
            piece_.faces.as_positions[field] = corners[field] == corners[corner_position];
            if (piece_.faces.as_positions[field]) corners[field] = std::vector<uint32_t>();
        }
    }

private:
    DVec3 triple() { return DVec3{cursor_.number(), cursor_.number(), cursor_.number()}; }

    void read_vertex(CornerField field) {
        const size_t index = seen_[field]++;
        if (field == corner_normal) {
            vertices_.normals.at(index) = triple();
        } else if (field == corner_uv) {
            const double u = cursor_.number();
            vertices_.uvs.at(index) = {u, 1.0 - (cursor_.line_is_over() ? 0.0 : cursor_.number())};
        } else {
            vertices_.positions.at(index) = triple();
            // A fourth number alone is a weight, which only curves use.
            Vec3 color;
            int found = 0;
            while (found < 3 && !cursor_.line_is_over()) color[found++] = cursor_.number();
            if (found < 3) return;
            piece_.colors.resize(index - piece_.first[corner_position], Vec3(NAN));
            piece_.colors.push_back(color);
        }
    }

    uint32_t read_index(CornerField field) {
        const int64_t written = cursor_.integer();
        const size_t index = written > 0 ? written - 1 : seen_[field] + written;
        const size_t count = vertices_.counts[field];
        if (index < count && written != 0) return index;
        if (field == corner_position || (count > 0 && written != 0)) {
            cursor_.fail(fmt::format("{} index {} is out of range: there are {}",
                                     field_names[field], written,
                                     written < 0 ? seen_[field] : count));
        }
        if (written != 0 && !std::exchange(reported_[field], true)) {
            context_.warn(fmt::format("faces use {}s, but the file has none", field_names[field]));
        }
        return absent;
    }

    /// Reads "v", "v/vt", "v//vn" or "v/vt/vn".
    std::array<uint32_t, 3> read_corner() {
        std::array<uint32_t, 3> corner{read_index(corner_position), absent, absent};
        if (cursor_.accept('/')) {
            bool more = cursor_.accept('/');
            if (!more && !cursor_.at_word_end()) {
                corner[corner_uv] = read_index(corner_uv);
                more = cursor_.accept('/');
            }
            if (more && !cursor_.at_word_end()) corner[corner_normal] = read_index(corner_normal);
        }
        if (!cursor_.at_word_end() && *cursor_.position() != '#') cursor_.expected("an index");
        return corner;
    }

    void read_face() {
        Corners& corners = piece_.faces.corners;
        const size_t start = corners[corner_position].size();
        size_t end = start;
        for (; !cursor_.line_is_over(); ++end) {
            const std::array<uint32_t, 3> corner = read_corner();
            corners[corner_position].push_back(corner[corner_position]);
            for (const CornerField field : {corner_uv, corner_normal}) {
                if (corner[field] == absent) continue;
                if (corners[field].size() != end) corners[field].resize(end, absent);
                corners[field].push_back(corner[field]);
            }
        }
        if (end - start >= 3) return piece_.faces.sizes.push_back(end - start);
        if (cursor_.at_end()) cursor_.expected("an index");
        for (std::vector<uint32_t>& list : corners) list.resize(std::min(list.size(), start));
        context_.warn_count("faces with fewer than three corners, ignored", 1);
    }

    void read_wire(bool is_line) {
        Wires& wires = piece_.changes.back().wires;
        for (uint32_t previous = absent; !cursor_.line_is_over();) {
            const uint32_t vertex = read_corner()[corner_position];
            if (!is_line) wires.points.push_back(vertex);
            if (is_line && previous != absent)
                wires.lines.insert(wires.lines.end(), {previous, vertex});
            previous = vertex;
        }
    }

    uint32_t read_smoothing_group() {
        if (cursor_.line_is_over()) return no_smoothing;
        if (cursor_.at_digit()) return cursor_.integer() % automatic_smoothing;
        return is_keyword(cursor_.word(), "on") ? 1 : no_smoothing;
    }

    void read_other(std::string_view keyword) {
        constexpr size_t most_reported_keywords = 8;
        const size_t face = piece_.faces.sizes.size();
        if (is_keyword(keyword, "usemtl")) {
            piece_.changes.push_back({.face = face, .material = cursor_.rest_of_line()});
        } else if (is_keyword(keyword, "s")) {
            piece_.changes.push_back({.face = face, .smoothing_group = read_smoothing_group()});
        } else if (is_keyword(keyword, "l") || is_keyword(keyword, "p")) {
            read_wire(is_keyword(keyword, "l"));
        } else if (is_keyword(keyword, "mtllib")) {
            piece_.library_lines.push_back(cursor_.rest_of_line());
        } else if (keyword.substr(0, 4).find("\xc2\xa0") != std::string_view::npos) {
            cursor_.fail("a no-break space stands where a plain one must");
        } else if (!is_keyword(keyword, "g") && !is_keyword(keyword, "o") &&
                   unknown_.size() < most_reported_keywords && unknown_.insert(keyword).second) {
            context_.warn(fmt::format("{} statements are ignored", in_quotes(keyword)));
        }
    }

    TextCursor cursor_;
    Piece& piece_;
    Vertices& vertices_;
    ImportContext& context_;
    Counts seen_;
    std::array<bool, 3> reported_{};
    std::set<std::string_view> unknown_;
};

/// Colours are sRGB, from 0 to 1 or from 0 to 255.
std::vector<Rgba16> merge_colors(std::span<const Piece> pieces, size_t vertex_count) {
    if (std::ranges::all_of(pieces, [](const Piece& piece) { return piece.colors.empty(); }))
        return {};
    const bool in_bytes = std::ranges::any_of(pieces, [](const Piece& piece) {
        return std::ranges::any_of(piece.colors, [](Vec3 c) { return max_component(c) >= 2.0f; });
    });
    std::vector<Rgba16> colors = large_vector(vertex_count, Rgba16(65535));
    for_each_index(pieces.size(), [&](size_t p) {
        for (size_t i = 0; i < pieces[p].colors.size(); ++i) {
            const Vec3 c = pieces[p].colors[i] / (in_bytes ? 255.0f : 1.0f);
            if (!is_finite(c)) continue;
            colors[pieces[p].first[corner_position] + i] =
                to_rgba16({srgb_to_linear(c.x), srgb_to_linear(c.y), srgb_to_linear(c.z), 1.0f});
        }
    });
    return colors;
}

void merge_statements(std::span<Piece> pieces, ParsedObj& result) {
    const auto append = [](auto& to, const auto& from) {
        to.insert(to.end(), from.begin(), from.end());
    };
    std::map<std::string_view, uint32_t> numbers;
    result.materials.emplace_back();
    FaceRun state;
    for (Piece& piece : pieces) {
        piece.faces.runs.clear();
        for (const StateChange& change : piece.changes) {
            state.first = change.face;
            state.smoothing_group = change.smoothing_group.value_or(state.smoothing_group);
            if (change.material) {
                const auto [entry, is_new] =
                    numbers.emplace(*change.material, result.materials.size());
                if (is_new) result.materials.push_back(*change.material);
                state.material = entry->second;
            }
            piece.faces.runs.push_back(state);
            if (change.wires.lines.empty() && change.wires.points.empty()) continue;
            append(result.wires[state.material].lines, change.wires.lines);
            append(result.wires[state.material].points, change.wires.points);
        }
        append(result.library_lines, piece.library_lines);
        if (!piece.faces.sizes.empty()) result.polygons.blocks.push_back(std::move(piece.faces));
    }
}

}  // namespace

ParsedObj parse(std::string_view text, ImportContext& context) {
    const std::vector<TextCursor> cursors = TextCursor(text, context).split();
    std::vector<Piece> pieces(cursors.size());
    Stage counting(context, "Parsing", 0.1f, 0.2f, pieces.size());
    for_each_index(pieces.size(), [&](size_t i) {
        const Census census = take_census(cursors[i]);
        pieces[i].first = census.vertices;
        pieces[i].faces.sizes.reserve(census.faces);
        pieces[i].faces.corners[corner_position].reserve(3 * census.faces);
        counting.advance();
    });
    Vertices vertices{};
    for (Piece& piece : pieces) {
        for (size_t field = 0; field < piece.first.size(); ++field) {
            vertices.counts[field] += std::exchange(piece.first[field], vertices.counts[field]);
        }
    }
    if (std::ranges::max(vertices.counts) > max_mesh_triangles) throw Error("too many vertices");
    run_both([&] { vertices.positions = large_vector<DVec3>(vertices.counts[corner_position]); },
             [&] {
                 vertices.uvs = large_vector<Vec2>(vertices.counts[corner_uv]);
                 vertices.normals = large_vector<Vec3>(vertices.counts[corner_normal]);
             });
    Stage parsing(context, "Parsing", 0.2f, 0.6f, pieces.size());
    for_each_index(pieces.size(), [&](size_t i) {
        PieceParser(cursors[i], pieces[i], vertices, context).run();
        parsing.advance();
    });

    ParsedObj result;
    PolygonMesh& polygons = result.polygons;
    polygons.set_positions(vertices.positions);
    polygons.colors = merge_colors(pieces, vertices.positions.size());
    merge_statements(pieces, result);
    const auto is_used = [&](CornerField field) {
        return polygons.blocks.empty() ||
               std::ranges::any_of(polygons.blocks,
                                   [&](const auto& block) { return block.has(field); });
    };
    if (is_used(corner_uv)) polygons.uvs = std::move(vertices.uvs);
    if (is_used(corner_normal)) polygons.normals = std::move(vertices.normals);
    return result;
}

}  // namespace triptych::obj
