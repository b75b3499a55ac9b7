#include "render/import/common/text_cursor.h"

#include <fast_float/fast_float.h>

#include <utility>

#include "render/import/common/context.h"
#include "render/import/common/text.h"

namespace triptych {
namespace {

constexpr size_t piece_bytes = size_t{512} << 10;

char newline_of(std::string_view text) {
    const size_t first = text.find_first_of("\r\n");
    const size_t after = text.find_first_not_of('\r', first);
    const bool feeds =
        first == std::string_view::npos || (after != std::string_view::npos && text[after] == '\n');
    return feeds ? '\n' : '\r';
}

/// A number too large or too small is taken as infinity or zero.
bool parse_whole(std::string_view word, char decimal_point, double& value) {
    const char* end = word.data() + word.size();
    const auto format = fast_float::chars_format::general | fast_float::chars_format::fortran |
                        fast_float::chars_format::allow_leading_plus;
    const auto result =
        fast_float::from_chars_advanced(word.data(), word.data() + word.size(), value,
                                        fast_float::parse_options(format, decimal_point));
    return !word.empty() && result.ptr == end;
}

}  // namespace

TextCursor::TextCursor(std::string_view file, ImportContext& context, size_t offset)
    : file_(file),
      at_(file.data() + offset),
      end_(file.data() + file.size()),
      newline_(newline_of(file.substr(offset))),
      context_(&context) {}

std::vector<TextCursor> TextCursor::split() const {
    std::vector<TextCursor> pieces;
    for (TextCursor rest = *this; !rest.at_end();) {
        TextCursor piece = rest;
        rest.at_ += std::min<size_t>(piece_bytes, end_ - rest.at_);
        do {
            rest.next_line();
        } while (!rest.at_end() && trimmed({piece.at_, rest.at_}).ends_with('\\'));
        piece.end_ = rest.at_;
        pieces.push_back(piece);
    }
    return pieces;
}

bool TextCursor::continues(const char* backslash) const {
    const char* next = backslash + 1;
    while (next < end_ && *next != newline_ && static_cast<unsigned char>(*next) <= ' ') ++next;
    return next < end_ && *next == newline_;
}

std::string_view TextCursor::rest_of_line() {
    skip_blanks();
    const char* first = at_;
    at_ = line_end();
    const std::string_view text(first, at_);
    // "Material #25" is a name, as 3ds Max writes them.
    for (size_t i = 1; i < text.size(); ++i) {
        const bool numbered = i + 1 < text.size() && text[i + 1] >= '0' && text[i + 1] <= '9';
        if (text[i] == '#' && (text[i - 1] == ' ' || text[i - 1] == '\t') && !numbered) {
            return trimmed(text.substr(0, i));
        }
    }
    return trimmed(text);
}

[[gnu::flatten]] double TextCursor::number() {
    skip_blanks();
    double value = 0.0;
    const char* last = fast_float::from_chars(at_, end_, value).ptr;
    if (last != at_ && static_cast<unsigned char>(*last) <= ' ') {
        at_ = last;
    } else if (!parse_unusual_number(value)) {
        expected("a number");
    }
    return value;
}

bool TextCursor::at_number() const {
    TextCursor probe = *this;
    probe.saw_decimal_comma_ = true;
    double value = 0.0;
    return probe.parse_unusual_number(value);
}

[[gnu::noinline]] bool TextCursor::parse_unusual_number(double& value) {
    TextCursor after = *this;
    std::string_view text = after.word();
    const char* first = text.data();
    const size_t hash = text.find('#');
    const std::string_view tail = text.substr(std::min(hash, text.size()));
    if (tail.starts_with("#IN") || tail.starts_with("#QNAN") || tail.starts_with("#SNAN")) {
        value = std::numeric_limits<double>::quiet_NaN();
    } else if (text = text.substr(0, hash); !parse_whole(text, '.', value)) {
        if (text.starts_with(',') || text.ends_with(',') || !parse_whole(text, ',', value)) {
            return false;
        }
        if (!std::exchange(saw_decimal_comma_, true)) {
            context_->warn("commas in numbers were read as decimal points");
        }
    }
    at_ = first + text.size();
    return true;
}

void TextCursor::fail(std::string_view cause) const {
    throw Error(fmt::format("line {}: {}",
                            std::ranges::count(file_.substr(0, at_ - file_.data()), newline_) + 1,
                            cause));
}

void TextCursor::expected(std::string_view what) const {
    if (trimmed({at_, file_.data() + file_.size()}).empty()) fail("the file is cut short");
    const std::string_view found = TextCursor(*this).word();
    fail(fmt::format("expected {}, found {}", what, found.empty() ? "nothing" : in_quotes(found)));
}

}  // namespace triptych
