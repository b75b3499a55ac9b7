#include "scenes/builtin.h"

#include <fmt/format.h>

#include <charconv>

#include "kernels/core/error.h"
#include "scenes/makers.h"

namespace triptych {
namespace {

constexpr double max_stress_triangles = 500e6;
constexpr double max_stress_copies = 4e6;

/// Zero unless `text` is a number from 1 to `limit`, with an optional k or M.
uint32_t parse_count(std::string_view text, double limit) {
    double value = 0.0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
    const std::string_view suffix = text.substr(parsed.ptr - text.data());
    if (suffix == "k" || suffix == "K") {
        value *= 1e3;
    } else if (suffix == "M" || suffix == "m") {
        value *= 1e6;
    } else if (!suffix.empty()) {
        return 0;
    }
    return value >= 1.0 && value <= limit ? static_cast<uint32_t>(value) : 0;
}

Scene make_sized_stress_scene(std::string_view size) {
    const size_t times = size.find('x');
    const uint32_t triangles = parse_count(size.substr(0, times), max_stress_triangles);
    const uint32_t copies =
        times == size.npos ? 1 : parse_count(size.substr(times + 1), max_stress_copies);
    if (triangles == 0 || copies == 0) {
        throw Error(
            fmt::format("stress:{}: expected stress:N or stress:NxM, with N up to {}M "
                        "triangles and M up to {}M copies",
                        size, max_stress_triangles / 1e6, max_stress_copies / 1e6));
    }
    return make_stress_scene(triangles, copies);
}

}  // namespace

std::optional<Scene> make_builtin_scene(std::string_view name) {
    constexpr std::string_view sized = "stress:";
    if (name == "showcase") return make_showcase();
    if (name == "cornell") return make_cornell_box();
    if (name == "stress") return make_stress_scene(20'000, 49);
    if (name.starts_with(sized)) return make_sized_stress_scene(name.substr(sized.size()));
    return std::nullopt;
}

}  // namespace triptych
