#include "tests/material/chi_square.h"

#include <random>

#include "kernels/sampling/hash.h"

namespace triptych::test {
namespace {

constexpr int rows = 16;
constexpr int columns = 32;
constexpr int steps_per_bin = 24;
constexpr int sample_count = 100'000;

size_t bin_of(Vec3 d) {
    const auto row = static_cast<int>(std::acos(glm::clamp(d.z, -1.0f, 1.0f)) * inv_pi * rows);
    const auto column = static_cast<int>((std::atan2(d.y, d.x) * inv_pi + 1.0f) * 0.5f * columns);
    return std::min(row, rows - 1) * columns + std::min(column, columns - 1);
}

}  // namespace

testing::AssertionResult counts_match(const std::vector<double>& observed,
                                      const std::vector<double>& expected) {
    constexpr double least_expected = 10.0;  // Emptier bins are pooled.
    double statistic = 0.0, pooled_observed = least_expected, pooled_expected = least_expected;
    int freedom = 1;
    for (size_t i = 0; i < observed.size(); ++i) {
        if (expected[i] < least_expected) {
            pooled_observed += observed[i];
            pooled_expected += expected[i];
        } else {
            statistic += square(observed[i] - expected[i]) / expected[i];
            ++freedom;
        }
    }
    statistic += square(pooled_observed - pooled_expected) / pooled_expected;
    // Wilson and Hilferty's normal approximation; 4.3 deviations is one chance in 100,000.
    const double variance = 2.0 / (9.0 * freedom);
    const double deviations =
        (std::cbrt(statistic / freedom) - 1.0 + variance) / std::sqrt(variance);
    if (deviations < 4.3) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "chi-square " << statistic << " on " << freedom << " degrees of freedom";
}

testing::AssertionResult follows_density(const std::function<std::optional<Vec3>(Vec3)>& sample,
                                         const std::function<float(Vec3)>& pdf) {
    std::vector<double> observed(rows * columns), expected(rows * columns);
    std::mt19937 engine(7);
    const auto random = [&] { return to_unit_float(static_cast<uint32_t>(engine())); };
    for (int i = 0; i < sample_count; ++i) {
        if (const auto direction = sample({random(), random(), random()}))
            ++observed[bin_of(*direction)];
    }

    constexpr float step = pi / (rows * steps_per_bin);
    for (int y = 0; y < rows * steps_per_bin; ++y) {
        const float polar = (y + 0.5f) * step;
        for (int x = 0; x < columns * steps_per_bin; ++x) {
            const float around = (x + 0.5f) * step - pi;
            const Vec3 d(std::sin(polar) * std::cos(around), std::sin(polar) * std::sin(around),
                         std::cos(polar));
            expected[y / steps_per_bin * columns + x / steps_per_bin] +=
                double{pdf(d)} * std::sin(polar) * step * step * sample_count;
        }
    }
    return counts_match(observed, expected);
}

}  // namespace triptych::test
