#include "render/import/3mf/xml_tags.h"

#include "kernels/core/error.h"

namespace triptych {

void XmlTags::skip_past(std::string_view end) {
    const size_t at = rest_.find(end);
    if (at == std::string_view::npos) throw Error("the XML is cut short");
    rest_.remove_prefix(at + end.size());
}

void XmlTags::skip_blanks() {
    while (!rest_.empty() && static_cast<unsigned char>(rest_[0]) <= ' ') rest_.remove_prefix(1);
}

std::string_view XmlTags::take_name() {
    size_t first = 0;
    size_t end = 0;
    for (; end < rest_.size(); ++end) {
        const auto letter = static_cast<unsigned char>(rest_[end]);
        if (letter <= ' ' || letter == '=' || letter == '/' || letter == '>') break;
        if (letter == ':') first = end + 1;
    }
    const std::string_view name = rest_.substr(first, end - first);
    rest_.remove_prefix(end);
    skip_blanks();
    return name;
}

bool XmlTags::next() {
    for (;;) {
        const size_t start = rest_.find('<');
        if (start == std::string_view::npos) return false;
        rest_.remove_prefix(start + 1);
        if (rest_.starts_with("!--")) {
            skip_past("-->");
        } else if (rest_.starts_with("![CDATA[")) {
            skip_past("]]>");
        } else if (!rest_.starts_with('/') && !rest_.starts_with('?') && !rest_.starts_with('!')) {
            break;
        }
    }
    name_ = take_name();
    attributes_.clear();
    while (!rest_.starts_with('/') && !rest_.starts_with('>')) {
        const std::string_view key = take_name();
        const bool assigns = rest_.starts_with('=');
        if (assigns) rest_.remove_prefix(1);
        skip_blanks();
        const bool quoted = rest_.starts_with('"') || rest_.starts_with('\'');
        const size_t end = assigns && quoted ? rest_.find(rest_[0], 1) : std::string_view::npos;
        if (end == std::string_view::npos) throw Error("the XML is damaged or cut short");
        attributes_.emplace_back(key, rest_.substr(1, end - 1));
        rest_.remove_prefix(end + 1);
        skip_blanks();
    }
    return true;
}

}  // namespace triptych
