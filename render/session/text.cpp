#include "render/session/text.h"

#include <fmt/format.h>

#include <array>

namespace triptych {
namespace {

std::string three_digits(double value) {
    return fmt::format("{:.{}f}", value, value < 1 ? 3 : value < 10 ? 2 : value < 100 ? 1 : 0);
}

}  // namespace

std::string grouped(uint64_t count) {
    return fmt::format("{}", fmt::group_digits(count));
}

std::string with_si_prefix(double value) {
    constexpr std::array prefixes{"", "k", "M", "G", "T"};
    size_t prefix = 0;
    for (; value >= 1000.0 && prefix + 1 < prefixes.size(); ++prefix) value /= 1000.0;
    return fmt::format("{} {}", three_digits(value), prefixes[prefix]);
}

std::string byte_size(uint64_t bytes) {
    if (bytes < 1000) return fmt::format("{} B", bytes);
    return with_si_prefix(static_cast<double>(bytes)) + "B";
}

std::string duration(double milliseconds) {
    if (milliseconds < 1e3) return three_digits(milliseconds) + " ms";
    if (milliseconds < 1e5) return three_digits(milliseconds / 1e3) + " s";
    constexpr double hour = 3.6e6;
    if (milliseconds >= hour) return three_digits(milliseconds / hour) + " h";
    const auto seconds = static_cast<uint64_t>(milliseconds / 1e3);
    return fmt::format("{} min {:02} s", seconds / 60, seconds % 60);
}

}  // namespace triptych
