#include "render/import/gltf/uri.h"

#include <charconv>

#include "render/core/parallel.h"
#include "render/import/common/text.h"

namespace triptych::gltf {
namespace {

constexpr uint8_t not_a_digit = 0x80;

constexpr std::array<uint8_t, 256> base64_digits = [] {
    constexpr std::string_view alphabet =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<uint8_t, 256> digits{};
    digits.fill(not_a_digit);
    for (size_t i = 0; i < alphabet.size(); ++i) digits[alphabet[i]] = i;
    digits['-'] = 62;
    digits['_'] = 63;
    return digits;
}();

/// Nothing if `text` has anything but digits and final padding.
std::optional<Bytes> decode_base64(std::string_view text) {
    while (text.ends_with('=')) text.remove_suffix(1);
    Bytes bytes(text.size() * 3 / 4);
    const auto decode_group = [](const char* from, char* to) {
        const auto digit = [&](int i) { return base64_digits[static_cast<uint8_t>(from[i])]; };
        const std::array<uint8_t, 4> d{digit(0), digit(1), digit(2), digit(3)};
        to[0] = static_cast<char>(d[0] << 2 | d[1] >> 4);
        to[1] = static_cast<char>(d[1] << 4 | d[2] >> 2);
        to[2] = static_cast<char>(d[2] << 6 | d[3]);
        return ((d[0] | d[1] | d[2] | d[3]) & not_a_digit) == 0;
    };
    const size_t groups = text.size() / 4;
    const size_t valid = count_items(groups, [&, from = text.data(), to = bytes.data()](size_t i) {
        return decode_group(from + 4 * i, to + 3 * i);
    });
    const std::string last = std::string(text.substr(4 * groups)) + "AAAA";
    if (valid != groups || !decode_group(last.data(), bytes.data() + 3 * groups)) return {};
    return bytes;
}

std::string percent_decoded(std::string_view text) {
    std::string result;
    for (size_t i = 0; i < text.size(); ++i) {
        uint8_t byte = 0;
        const char* digits = text.data() + i + 1;
        const bool escape = text[i] == '%' && i + 2 < text.size() &&
                            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        result += escape ? static_cast<char>(byte) : text[i];
        if (escape) i += 2;
    }
    return result;
}

}  // namespace

bool is_data_uri(std::string_view uri) {
    return is_keyword(uri.substr(0, 5), "data:");
}

Bytes decode_data_uri(std::string_view uri) {
    const size_t comma = uri.find(',');
    if (comma == std::string_view::npos) throw Error("a data URI has no data");
    const std::string_view data = uri.substr(comma + 1);
    if (!lower_case(uri.substr(0, comma)).ends_with(";base64")) return Bytes(percent_decoded(data));

    std::optional<Bytes> bytes = decode_base64(data);
    if (!bytes) {
        // Some encoders wrap their lines or escape their padding.
        std::string cleaned = percent_decoded(data);
        std::erase_if(cleaned, [](char c) { return c == '\n' || c == '\r' || c == ' '; });
        bytes = decode_base64(cleaned);
    }
    if (!bytes) throw Error("a data URI is not valid base64");
    return std::move(*bytes);
}

AssetName asset_named_by(std::string_view uri, const ImportContext& context) {
    return {{percent_decoded(uri), std::string(uri)}, context.file().parent_path()};
}

}  // namespace triptych::gltf
