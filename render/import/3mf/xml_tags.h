#pragma once

#include <string_view>
#include <vector>

namespace triptych {

/// Steps through the opening tags of XML, which is all that 3MF's geometry needs. Names lose their
/// namespace prefixes; entities are left as written. Failures throw Error.
class XmlTags {
public:
    explicit XmlTags(std::string_view text) : rest_(text) {}

    /// False at the end of the text.
    bool next();

    std::string_view name() const { return name_; }

    /// Empty if the tag has no such attribute.
    std::string_view operator[](std::string_view attribute) const {
        for (const auto& [key, value] : attributes_) {
            if (key == attribute) return value;
        }
        return {};
    }

private:
    void skip_past(std::string_view end);
    void skip_blanks();
    std::string_view take_name();

    std::string_view rest_;
    std::string_view name_;
    std::vector<std::pair<std::string_view, std::string_view>> attributes_;
};

}  // namespace triptych
