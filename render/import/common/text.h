#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace triptych {

/// These ignore the locale.
constexpr char lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& letter : result) letter = lower_case(letter);
    return result;
}

/// Whether `word` is `keyword`, which is in lower case, in any case.
constexpr bool is_keyword(std::string_view word, std::string_view keyword) {
    return std::ranges::equal(word, keyword, {}, [](char letter) { return lower_case(letter); });
}

/// Without white space or zero bytes at either end.
std::string_view trimmed(std::string_view text);

/// Drops a UTF-8 byte-order mark. Throws Error for UTF-16, which no scene format allows.
std::string_view utf8_text(std::string_view bytes);

}  // namespace triptych
