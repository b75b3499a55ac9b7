#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>

#include "kernels/core/error.h"
#include "render/session/settings/names.h"

// Conversions between settings and text. They ignore the locale, and printing loses no digits.

namespace triptych {

/// A request that no scene or machine could satisfy, such as a misspelt value.
class UsageError : public Error {
public:
    using Error::Error;
};

template <class Number>
Number parse_number(std::string_view text, Number lowest, Number highest) {
    std::string_view digits = text;
    digits.remove_prefix(std::min(digits.find_first_not_of(" +"), digits.size()));
    digits = digits.substr(0, digits.find_last_not_of(' ') + 1);
    Number value{};
    const char* const first = digits.data();
    const auto [end, failure] = std::from_chars(first, first + digits.size(), value);
    if (failure != std::errc() || end != first + digits.size() ||
        !(value >= lowest && value <= highest)) {
        throw UsageError(fmt::format("'{}' is not a {}number from {} to {}", text,
                                     std::is_integral_v<Number> ? "whole " : "", lowest, highest));
    }
    return value;
}

template <class Number>
glm::vec<3, Number> parse_triple(std::string_view text, Number lowest, Number highest) {
    if (std::ranges::count(text, ',') != 2)
        throw UsageError(fmt::format("'{}' is not three numbers with commas between", text));
    const size_t first = text.find(',');
    const size_t second = text.rfind(',');
    return {parse_number(text.substr(0, first), lowest, highest),
            parse_number(text.substr(first + 1, second - first - 1), lowest, highest),
            parse_number(text.substr(second + 1), lowest, highest)};
}

template <class Number>
std::string print_triple(glm::vec<3, Number> value) {
    return fmt::format("{},{},{}", value.x, value.y, value.z);
}

/// "a|b|c"
template <class Enum>
std::string name_list() {
    std::string list;
    for (const Named<Enum>& entry : names_of<Enum>) list += fmt::format("|{}", entry.name);
    return list.substr(1);
}

template <class Enum>
Enum parse_name(std::string_view text) {
    for (const Named<Enum>& entry : names_of<Enum>)
        if (text == entry.name) return entry.value;
    throw UsageError(fmt::format("'{}' is not one of {}", text, name_list<Enum>()));
}

}  // namespace triptych
