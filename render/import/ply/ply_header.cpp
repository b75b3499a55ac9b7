#include "render/import/common/text.h"
#include "render/import/common/text_cursor.h"
#include "render/import/ply/ply_file.h"

namespace triptych::ply {
namespace {

Type type_named(const std::string& name, const TextCursor& cursor) {
    using enum Type;
    static const std::map<std::string_view, Type> types{
        {"char", i8},     {"int8", i8},    {"uchar", u8},   {"uint8", u8},   {"short", i16},
        {"int16", i16},   {"ushort", u16}, {"uint16", u16}, {"int", i32},    {"int32", i32},
        {"uint", u32},    {"uint32", u32}, {"int64", i64},  {"uint64", u64}, {"float", f32},
        {"float32", f32}, {"double", f64}, {"float64", f64}};
    const auto found = types.find(name);
    if (found == types.end()) cursor.fail(fmt::format("unknown type {}", in_quotes(name)));
    return found->second;
}

Property read_property(TextCursor& cursor) {
    Property property;
    std::string type = lower_case(cursor.word());
    if (type == "list") {
        property.length_type = type_named(lower_case(cursor.word()), cursor);
        type = lower_case(cursor.word());
    }
    property.type = type_named(type, cursor);
    property.name = lower_case(cursor.word());
    return property;
}

std::optional<std::endian> read_byte_order(TextCursor& cursor) {
    const std::string name = lower_case(cursor.word());
    if (name == "binary_little_endian") return std::endian::little;
    if (name == "binary_big_endian") return std::endian::big;
    if (name != "ascii") cursor.fail(fmt::format("unknown format {}", in_quotes(name)));
    return std::nullopt;
}

Element read_element(TextCursor& cursor) {
    Element element{lower_case(cursor.word())};
    const double count = cursor.number();
    if (!(count >= 0.0 && count <= max_mesh_triangles) || count != std::floor(count)) {
        cursor.fail(fmt::format("the count {} is not a whole number within the limit of {}", count,
                                max_mesh_triangles));
    }
    element.count = static_cast<size_t>(count);
    return element;
}

/// Binary data may itself start with a line feed, so exactly one line ending is consumed.
size_t data_offset(std::string_view file, size_t offset) {
    const size_t first_break = file.find_first_of("\r\n");
    const bool lone_returns =
        first_break + 1 < file.size() && file[first_break] == '\r' && file[first_break + 1] != '\n';
    offset = std::min(file.find_first_not_of(" \t", offset), file.size());
    if (file.substr(offset).starts_with("\r\n") && !lone_returns) return offset + 2;
    return std::min(offset + 1, file.size());
}

void check_counts(const Header& header, size_t data_bytes) {
    double least_bytes = 0.0;
    for (const Element& element : header.elements) {
        for (const Property& property : element.properties) {
            const size_t bytes =
                header.byte_order ? size_of(property.length_type.value_or(property.type)) : 2;
            least_bytes += static_cast<double>(element.count * bytes);
        }
        if (least_bytes > static_cast<double>(data_bytes + (header.byte_order ? 0 : 1))) {
            throw Error(fmt::format("the file is cut short: it cannot hold {} of element {}",
                                    element.count, in_quotes(element.name)));
        }
    }
}

}  // namespace

Header read_header(std::string_view file, ImportContext& context) {
    TextCursor cursor(file, context);
    if (!cursor.find_word() || !is_keyword(cursor.word(), "ply")) {
        throw Error("not a PLY file: it does not start with 'ply'");
    }
    Header header;
    bool has_format = false;
    for (;;) {
        cursor.next_line();
        if (!cursor.find_word()) throw Error("the file is cut short: its header has no end");
        const std::string keyword = lower_case(cursor.word());
        if (keyword == "end_header") break;
        if (keyword == "format") {
            header.byte_order = read_byte_order(cursor);
            has_format = true;
        } else if (keyword == "element") {
            header.elements.push_back(read_element(cursor));
        } else if (keyword == "property") {
            if (header.elements.empty()) cursor.fail("a property comes before any element");
            header.elements.back().properties.push_back(read_property(cursor));
        } else if (keyword == "comment" && is_keyword(cursor.word(), "texturefile")) {
            header.texture_files.emplace_back(cursor.rest_of_line());
        } else if (keyword.find("property") != std::string::npos ||
                   keyword.find("element") != std::string::npos) {
            // Stray remarks are common and harmless, but skipping this would shift the data.
            cursor.fail(fmt::format("{} has stray characters, such as a no-break space",
                                    in_quotes(keyword)));
        }
    }
    if (!has_format) throw Error("the header has no format line");
    std::erase_if(header.elements,
                  [](const Element& e) { return e.properties.empty() || e.count == 0; });
    const size_t header_end = cursor.position() - file.data();
    header.bytes = header.byte_order ? data_offset(file, header_end) : header_end;
    check_counts(header, file.size() - header.bytes);
    return header;
}

}  // namespace triptych::ply
