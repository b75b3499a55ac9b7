#include "render/import/common/text.h"

#include "kernels/core/error.h"

namespace triptych {

using namespace std::string_view_literals;

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n\f\v\0"sv;
    const size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return text.substr(text.size());
    return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::string_view utf8_text(std::string_view bytes) {
    const bool alternates = bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) &&
                            (bytes[0] == 0) == (bytes[2] == 0) &&
                            (bytes[1] == 0) == (bytes[3] == 0);
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") || alternates) {
        throw Error("the text is in UTF-16; save it as UTF-8");
    }
    while (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
    return bytes;
}

}  // namespace triptych
