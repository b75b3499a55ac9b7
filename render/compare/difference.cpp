#include "render/compare/difference.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>

#include "kernels/core/error.h"

namespace triptych {
namespace {

// A difference counts when noise cannot explain it and it is also large enough to matter.
constexpr double significant_sigmas = 4.5;
constexpr double picture_tolerance = 0.005;
constexpr double tile_tolerance = 0.03;
constexpr double tolerated_tile_share = 0.02;

constexpr uint32_t min_tile_side = 16;
constexpr uint32_t tiles_along_short_side = 12;

/// Sums over some pixels of d = A - B.
struct Sums {
    double count = 0.0;
    DVec3 d{0.0};
    DVec3 d_squared{0.0};
    DVec3 d_absolute{0.0};
    DVec3 magnitude{0.0};
    double grey_squared = 0.0;  ///< Of the channels' mean, whose noise is correlated.
    double largest = 0.0;

    void add(DVec3 a, DVec3 b) {
        const DVec3 error = a - b;
        count += 1.0;
        d += error;
        d_squared += error * error;
        d_absolute += glm::abs(error);
        magnitude += 0.5 * (glm::abs(a) + glm::abs(b));
        grey_squared += square((error.x + error.y + error.z) / 3.0);
        largest = std::max({largest, std::abs(error.x), std::abs(error.y), std::abs(error.z)});
    }

    /// Of the sum of d, taking the pixels as independent draws.
    DVec3 variance() const { return glm::max(d_squared - d * d / count, 0.0); }
};

double grey(DVec3 rgb) {
    return (rgb.x + rgb.y + rgb.z) / 3.0;
}

bool stands_out(DVec3 sum, DVec3 variance, DVec3 tolerance) {
    const DVec3 explained = glm::max(significant_sigmas * glm::sqrt(variance), tolerance);
    return !glm::all(glm::lessThanEqual(glm::abs(sum), explained));
}

void require_same_size(const FloatImage& a, const FloatImage& b) {
    if (a.width == b.width && a.height == b.height) return;
    throw Error(
        fmt::format("the sizes differ: {}x{} and {}x{}", a.width, a.height, b.width, b.height));
}

std::vector<Sums> sum_tiles(const FloatImage& a, const FloatImage& b) {
    const uint32_t side =
        std::max(min_tile_side, std::min(a.width, a.height) / tiles_along_short_side);
    const uint32_t columns = std::max(1u, a.width / side);
    const uint32_t rows = std::max(1u, a.height / side);
    std::vector<Sums> tiles(size_t{columns} * rows);
    tbb::parallel_for(size_t{0}, tiles.size(), [&](size_t tile) {
        const size_t column = tile % columns;
        const size_t row = tile / columns;
        Sums sums;
        for (size_t y = row * a.height / rows; y < (row + 1) * a.height / rows; ++y)
            for (size_t x = column * a.width / columns; x < (column + 1) * a.width / columns; ++x)
                sums.add(DVec3(a.at(x, y)), DVec3(b.at(x, y)));
        tiles[tile] = sums;
    });
    return tiles;
}

template <class Pixel, class Combine>
Image<Pixel> combine(const FloatImage& a, const FloatImage& b, Combine pixel_from) {
    require_same_size(a, b);
    Image<Pixel> result(a.width, a.height);
    tbb::parallel_for(size_t{0}, a.pixels.size(), [&](size_t i) {
        result.pixels[i] = pixel_from(Vec3(a.pixels[i]), Vec3(b.pixels[i]));
    });
    return result;
}

Rgba8 heat(float share) {
    constexpr std::array<Vec3, 5> stops{
        {{0, 0, 0}, {80, 20, 120}, {190, 55, 85}, {250, 145, 20}, {252, 250, 175}}};
    const float place = std::min(saturate(share), largest_below_one) * (stops.size() - 1);
    const auto stop = static_cast<size_t>(place);
    return {glm::mix(stops[stop], stops[stop + 1], place - std::floor(place)), 255};
}

}  // namespace

Difference measure_difference(const FloatImage& a, const FloatImage& b) {
    require_same_size(a, b);
    const std::vector<Sums> tiles = sum_tiles(a, b);
    Sums all;
    DVec3 variance(0.0);
    double grey_variance = 0.0;
    for (const Sums& tile : tiles) {
        all.count += tile.count;
        all.d += tile.d;
        all.d_squared += tile.d_squared;
        all.d_absolute += tile.d_absolute;
        all.magnitude += tile.magnitude;
        all.largest = std::max(all.largest, tile.largest);
        variance += tile.variance();
        grey_variance += std::max(tile.grey_squared - square(grey(tile.d)) / tile.count, 0.0);
    }
    const double magnitude = grey(all.magnitude);
    if (magnitude == 0.0) return {};

    // Nearly black tiles are judged against the picture's brightness, as the eye would.
    const double dark = 0.05 * magnitude / static_cast<double>(tiles.size());
    const auto differing = std::ranges::count_if(tiles, [&](const Sums& tile) {
        return stands_out(tile.d, tile.variance(), tile_tolerance * (tile.magnitude + dark));
    });
    Difference result{
        .rmse = std::sqrt(grey(all.d_squared) / all.count),
        .mean_absolute = grey(all.d_absolute) / all.count,
        .largest = std::isnan(grey(all.d_absolute)) ? grey(all.d_absolute) : all.largest,
        .bias = grey(all.d) / magnitude,
        .bias_noise = std::sqrt(grey_variance) / magnitude,
        .differing_share = static_cast<double>(differing) / static_cast<double>(tiles.size())};
    result.relative_rmse = result.rmse * all.count / magnitude;
    result.agrees = !stands_out(all.d, variance, DVec3(picture_tolerance * magnitude)) &&
                    result.differing_share <= tolerated_tile_share;
    return result;
}

std::string verdict(const Difference& difference) {
    if (difference.largest == 0.0 && difference.agrees) return "identical";
    const std::string brightness = fmt::format("brightness {:+.2f}% ± {:.2f}%",
                                               100 * difference.bias, 100 * difference.bias_noise);
    if (difference.agrees) return fmt::format("agree ({})", brightness);
    return fmt::format("differ ({}; {:.0f}% of the area beyond noise)", brightness,
                       100 * difference.differing_share);
}

FloatImage absolute_difference(const FloatImage& a, const FloatImage& b) {
    return combine<Vec4>(a, b, [](Vec3 p, Vec3 q) { return Vec4(glm::abs(p - q), 1.0f); });
}

ByteImage error_map(const FloatImage& a, const FloatImage& b) {
    return combine<Rgba8>(a, b, [](Vec3 p, Vec3 q) {
        constexpr float black_level = 0.01f;
        const float brightness = max_component(max_of(glm::abs(p), glm::abs(q)));
        return heat(max_component(glm::abs(p - q)) / (brightness + black_level));
    });
}

}  // namespace triptych
