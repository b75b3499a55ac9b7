#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

namespace triptych {

class ImportContext;

/// Reads words and numbers from lines of text, whatever the locale. A backslash at the end of a
/// line continues it. Failures throw Error with the line's number.
class TextCursor {
public:
    /// `file` must be followed by a zero byte. The cursor starts `offset` bytes into it.
    TextCursor(std::string_view file, ImportContext& context, size_t offset = 0);

    /// Cursors over runs of whole lines, which together cover what is left of this one.
    std::vector<TextCursor> split() const;

    bool at_end() const { return at_ >= end_; }
    const char* position() const { return at_; }

    /// Skips blanks, and says whether the line has nothing more but a comment.
    bool line_is_over() {
        skip_blanks();
        return at_end() || *at_ == newline_ || *at_ == '#';
    }

    void next_line() {
        if (at_end()) return;
        if (*at_ != newline_) at_ = line_end();
        if (!at_end()) ++at_;
    }

    /// Goes to the next word, over line ends and comments. False if there is none.
    bool find_word() {
        while (line_is_over()) {
            if (at_end()) return false;
            next_line();
        }
        return true;
    }

    /// Consumes `letter` if it is the very next one.
    bool accept(char letter) {
        if (at_end() || *at_ != letter) return false;
        ++at_;
        return true;
    }

    /// Consumes `words` if they come next, spelt just so and followed by white space.
    bool accept_words(std::string_view words) {
        if (end_ - at_ <= std::ssize(words) || std::memcmp(at_, words.data(), words.size()) != 0 ||
            static_cast<unsigned char>(at_[words.size()]) > ' ') {
            return false;
        }
        at_ += words.size();
        return true;
    }

    /// Empty at the end of a line.
    std::string_view word() {
        skip_blanks();
        const char* first = at_;
        const char* last = first;
        while (!ends_word(last)) ++last;
        at_ = last;
        return {first, last};
    }

    bool at_word_end() const { return ends_word(at_); }

    bool at_digit() const { return *at_ >= '0' && *at_ <= '9' && !at_end(); }

    /// Trimmed, and without a trailing comment. A '#' at the start or within a word is kept.
    std::string_view rest_of_line();

    /// Also takes a decimal comma, and the spellings of NaN and infinity of every C library.
    double number();

    /// number(), quicker where it is usually written as a plain count.
    double whole_number() {
        constexpr ptrdiff_t most_digits = 15;
        skip_blanks();
        const auto [value, last] = digits();
        if (last == at_ || last - at_ > most_digits || last > end_ ||
            static_cast<unsigned char>(*last) > ' ')
            return number();
        at_ = last;
        return static_cast<double>(static_cast<int64_t>(value));
    }

    /// Whether number() would succeed.
    bool at_number() const;

    /// Stops at the first character that is not a digit.
    int64_t integer() {
        constexpr ptrdiff_t most_digits = 18;
        const bool negative = accept('-');
        if (!negative) accept('+');
        const auto [value, last] = digits();
        if (last == at_ || last - at_ > most_digits || last > end_) expected("an index");
        at_ = last;
        return negative ? -static_cast<int64_t>(value) : static_cast<int64_t>(value);
    }

    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void expected(std::string_view what) const;

private:
    std::pair<uint64_t, const char*> digits() const {
        const char* last = at_;
        uint64_t value = 0;
        for (; *last >= '0' && *last <= '9'; ++last) value = 10 * value + (*last - '0');
        return {value, last};
    }

    void skip_blanks() {
        for (; !at_end(); ++at_) {
            const auto letter = static_cast<unsigned char>(*at_);
            if (letter > ' ' && letter != '\\') return;
            if (letter != '\\') {
                if (*at_ == newline_) return;
            } else if (continues(at_)) {
                at_ = line_end();
            } else {
                return;
            }
        }
    }

    const char* line_end() const {
        const void* found = std::memchr(at_, newline_, end_ - at_);
        return found ? static_cast<const char*>(found) : end_;
    }

    bool ends_word(const char* place) const {
        const auto letter = static_cast<unsigned char>(*place);
        return letter <= ' ' || place >= end_ || (letter == '\\' && continues(place));
    }

    bool continues(const char* backslash) const;
    bool parse_unusual_number(double& value);

    std::string_view file_;
    const char* at_;
    const char* end_;
    char newline_;  ///< A carriage return that does not end lines is a blank.
    ImportContext* context_;
    bool saw_decimal_comma_ = false;
};

}  // namespace triptych
