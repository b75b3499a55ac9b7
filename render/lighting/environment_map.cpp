#include "render/lighting/environment_map.h"

#include <tbb/parallel_for.h>

#include <numeric>
#include <span>

#include "render/image/image_file.h"
#include "render/lighting/default_lighting.h"
#include "render/lighting/procedural_environments.h"

namespace triptych {
namespace {

/// Fewer rows than this are too coarse for sample_environment(), and too smooth to need it.
constexpr uint32_t min_sampled_rows = 32;

double texel_solid_angle(const FloatImage& image, uint32_t row) {
    const double step = std::numbers::pi / image.height;
    return 2.0 * std::numbers::pi / image.width *
           (std::cos(step * row) - std::cos(step * (row + 1)));
}

/// The mean over one texel of the bilinearly interpolated brightness.
double mean_brightness(const FloatImage& image, uint32_t x, uint32_t y) {
    const uint32_t left = (x + image.width - 1) % image.width;
    const uint32_t right = (x + 1) % image.width;
    const auto along = [&](uint32_t row) {
        const auto at = [&](uint32_t column) {
            return double{average(Vec3(image.at(column, row)))};
        };
        return 0.75 * at(x) + 0.125 * (at(left) + at(right));
    };
    return 0.75 * along(y) +
           0.125 * (along(y > 0 ? y - 1 : 0) + along(std::min(y + 1, image.height - 1)));
}

/// Returns the sum of the weights.
double fill_cdf(std::span<const double> weights, std::span<GuidedCdfEntry> cdf) {
    const double total = std::reduce(weights.begin(), weights.end());
    double sum = 0.0;
    for (size_t i = 0; i < cdf.size(); ++i) {
        sum += weights[i];
        cdf[i].cumulative = total > 0.0 ? std::min(static_cast<float>(sum / total), 1.0f) : 1.0f;
    }
    cdf.back().cumulative = 1.0f;
    uint32_t cell = 0;
    for (size_t i = 0; i < cdf.size(); ++i) {
        while (cdf[cell].cumulative <= static_cast<double>(i) / cdf.size()) ++cell;
        cdf[i].guide = cell;
    }
    return total;
}

/// As the rounded table has it, which is what a draw really follows.
double probability(std::span<const GuidedCdfEntry> cdf, size_t cell) {
    return double{cdf[cell].cumulative} - (cell > 0 ? cdf[cell - 1].cumulative : 0.0f);
}

FloatImage environment_image(const EnvironmentSource& source) {
    switch (source.kind) {
        case EnvironmentKind::uniform: return {1, 1, Vec4(source.radiance, 0.0f)};
        case EnvironmentKind::studio: return make_studio();
        case EnvironmentKind::sky:
            return make_sky(source.sun_elevation_degrees, source.sun_azimuth_degrees);
        case EnvironmentKind::file: return read_linear_image(source.file);
        default: return {1, 1};
    }
}

}  // namespace

EnvironmentMap::EnvironmentMap(FloatImage image) : image_(std::move(image)) {
    const uint32_t width = image_.width;
    const uint32_t height = image_.height;
    double power = 0.0;
    for (uint32_t y = 0; y < height; ++y) {
        double sum = 0.0;
        for (Vec4& texel : std::span(&image_.at(0, y), width)) {
            texel =
                Vec4(is_finite(Vec3(texel)) ? max_of(Vec3(texel), Vec3(0.0f)) : Vec3(0.0f), 0.0f);
            sum += average(Vec3(texel));
        }
        power += sum * texel_solid_angle(image_, y);
    }
    if (height < min_sampled_rows) return;

    // Sampling the material already finds the even part of the light, so only what stands above
    // the mean is sampled here (Karlik et al. 2019).
    const double mean = power / (4.0 * std::numbers::pi);
    std::vector<GuidedCdfEntry> columns(image_.pixels.size());
    const auto row_of = [&](uint32_t y) {
        return std::span(columns).subspan(size_t{y} * width, width);
    };
    std::vector<double> row_weights(height);
    tbb::parallel_for(0u, height, [&](uint32_t y) {
        std::vector<double> weights(width);
        for (uint32_t x = 0; x < width; ++x)
            weights[x] = std::max(mean_brightness(image_, x, y) - mean, 0.0);
        row_weights[y] = fill_cdf(weights, row_of(y)) * texel_solid_angle(image_, y);
    });
    std::vector<GuidedCdfEntry> rows(height);
    const double sampled_power = fill_cdf(row_weights, rows);
    if (!(sampled_power > 0.01 * power)) return;

    tbb::parallel_for(0u, height, [&](uint32_t y) {
        const double scale = probability(rows, y) / texel_solid_angle(image_, y);
        for (uint32_t x = 0; x < width; ++x)
            image_.at(x, y).w = static_cast<float>(scale * probability(row_of(y), x));
    });
    row_cdf_ = std::move(rows);
    column_cdfs_ = std::move(columns);
    sampled_irradiance_ = static_cast<float>(sampled_power);
}

EnvironmentView oriented(EnvironmentView view, const Settings& settings) {
    const float angle = glm::radians(settings.environment_rotation_degrees);
    const float c = std::cos(angle);
    const float s = std::sin(angle);
    const glm::mat3 spin(c, 0, s, 0, 1, 0, -s, 0, c);
    const glm::mat3 z_up_to_y_up(1, 0, 0, 0, 0, -1, 0, 1, 0);
    view.world_to_map = settings.up == UpAxis::z ? spin * z_up_to_y_up : spin;
    view.strength = settings.environment_strength;
    view.sampled_irradiance *= settings.environment_strength;
    return view;
}

void EnvironmentCache::set_scene(const Scene& scene) {
    automatic_ = default_environment(scene);
}

bool EnvironmentCache::update(EnvironmentSource source) {
    if (source.kind == EnvironmentKind::automatic) source.kind = automatic_;
    if (map_ && source == source_) return false;
    map_ = EnvironmentMap(environment_image(source));
    source_ = std::move(source);
    return true;
}

}  // namespace triptych
