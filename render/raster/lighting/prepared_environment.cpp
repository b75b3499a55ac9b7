#include "render/raster/lighting/prepared_environment.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "kernels/core/frame.h"
#include "kernels/material/ggx.h"

namespace triptych::raster {
namespace {

constexpr std::array<uint32_t, roughest_level + 1> level_cells{256, 128, 48, 32, 32, 32};

EnvironmentView view_of(const FloatImage& image) {
    return {.texels = image.pixels.data(), .width = image.width, .height = image.height};
}

/// The map at another size, with each texel's solid angle in alpha.
FloatImage resampled(const FloatImage& image, uint32_t rows) {
    FloatImage result(2 * rows, rows);
    const glm::uvec2 taps(divide_rounding_up(image.width, 2 * rows),
                          divide_rounding_up(image.height, rows));
    tbb::parallel_for(0u, rows, [&](uint32_t y) {
        const float step = pi / static_cast<float>(rows);
        const float solid_angle = step * step * std::sin(step * (static_cast<float>(y) + 0.5f));
        for (uint32_t x = 0; x < result.width; ++x) {
            Vec3 sum(0.0f);
            for (uint32_t j = 0; j < taps.y; ++j) {
                for (uint32_t i = 0; i < taps.x; ++i) {
                    const Vec2 at = Vec2(x, y) + (Vec2(i, j) + 0.5f) / Vec2(taps);
                    sum += environment_at(view_of(image), at / Vec2(result.width, rows)).radiance;
                }
            }
            result.at(x, y) = Vec4(sum / static_cast<float>(taps.x * taps.y), solid_angle);
        }
    });
    return result;
}

std::vector<Vec3> texel_directions(const FloatImage& image) {
    std::vector<Vec3> directions;
    directions.reserve(image.pixels.size());
    for (uint32_t y = 0; y < image.height; ++y) {
        for (uint32_t x = 0; x < image.width; ++x)
            directions.push_back(
                equirect_to_direction((Vec2(x, y) + 0.5f) / Vec2(image.width, image.height)));
    }
    return directions;
}

float power_of(const FloatImage& image) {
    double power = 0.0;
    for (const Vec4& texel : image.pixels) power += average(Vec3(texel)) * texel.w;
    return static_cast<float>(power);
}

/// Takes out whatever stands above its surroundings near the brightest texel.
std::optional<Sun> lift_sun(FloatImage& image) {
    constexpr float reach = 0.15f, ring_reach = 0.2f;
    constexpr float min_share = 0.08f, min_contrast = 6.0f;
    const std::vector<Vec3> directions = texel_directions(image);
    const auto brightest =
        std::ranges::max_element(image.pixels, {}, [](Vec4 texel) { return average(Vec3(texel)); });
    const Vec3 peak = directions[brightest - image.pixels.begin()];
    Vec4 ring(0.0f);
    std::vector<size_t> inside;
    for (size_t i = 0; i < directions.size(); ++i) {
        const float distance = glm::distance(directions[i], peak);
        if (distance < reach) inside.push_back(i);
        if (distance >= reach && distance < ring_reach)
            ring += Vec4(Vec3(image.pixels[i]), 1.0f) * image.pixels[i].w;
    }
    const Vec3 level = Vec3(ring) / ring.w;
    if (!(average(Vec3(*brightest)) > min_contrast * average(level))) return std::nullopt;

    const auto excess = [&](size_t i) { return max_of(Vec3(image.pixels[i]) - level, Vec3(0.0f)); };
    DVec3 irradiance(0.0), heading(0.0);
    for (const size_t i : inside) {
        irradiance += excess(i) * image.pixels[i].w;
        heading += directions[i] * (average(excess(i)) * image.pixels[i].w);
    }
    if (!(average(Vec3(irradiance)) > min_share * power_of(image))) return std::nullopt;

    // The radius is a median, which a faint halo does not widen: half a disc lies within 0.71 of
    // it.
    Sun sun{Vec3(glm::normalize(heading)), Vec3(irradiance), 0.0f};
    std::ranges::sort(inside, {},
                      [&](size_t i) { return glm::distance(directions[i], sun.direction); });
    float enclosed = 0.0f;
    for (const size_t i : inside) {
        if (enclosed < 0.5f * average(sun.irradiance))
            sun.radius = 1.41f * glm::distance(directions[i], sun.direction);
        enclosed += average(excess(i)) * image.pixels[i].w;
        image.pixels[i] -= Vec4(excess(i), 0.0f);
    }
    return sun;
}

/// Blurs as if the eye were along the normal (Karis 2013).
class Blur {
public:
    explicit Blur(const FloatImage& sharp)
        : sharp_(sharp),
          medium_(resampled(sharp, 96)),
          coarse_(resampled(medium_, 32)),
          coarse_directions_(texel_directions(coarse_)) {
        const Ggx lobe = make_ggx(1.0f / roughest_level);
        for (size_t i = 0; i < narrow_lobe_.size(); ++i) {
            const Vec2 u((static_cast<float>(i) + 0.5f) / narrow_lobe_.size(),
                         glm::fract(0.618034f * i));
            const Vec3 up(0.0f, 0.0f, 1.0f);
            narrow_lobe_[i] = reflect_about(up, lobe.square_to_visible_normal(up, u));
        }
    }

    Vec3 operator()(int32_t level, Vec3 direction) const {
        if (level == 0) return environment_towards(view_of(sharp_), direction).radiance;
        Vec4 sum(0.0f);
        if (level == 1) {
            const Frame frame = frame_around(direction);
            for (const Vec3& tap : narrow_lobe_)
                sum += Vec4(to_vec3(backdrop<float>(view_of(medium_), frame.to_world(tap))), 1.0f);
            return Vec3(sum) / sum.w;
        }
        // At roughness 1 the distribution is flat, and only the cosine is left.
        const float alpha2 = square(square(saturate(static_cast<float>(level) / roughest_level)));
        for (size_t i = 0; i < coarse_directions_.size(); ++i) {
            const float cosine = max_of(glm::dot(direction, coarse_directions_[i]), 0.0f);
            const float weight = cosine * coarse_.pixels[i].w /
                                 square(1.0f + (alpha2 - 1.0f) * 0.5f * (1.0f + cosine));
            sum += Vec4(Vec3(coarse_.pixels[i]), 1.0f) * weight;
        }
        return Vec3(sum) / sum.w;
    }

private:
    const FloatImage& sharp_;
    FloatImage medium_, coarse_;
    std::vector<Vec3> coarse_directions_;
    std::array<Vec3, 24> narrow_lobe_;
};

/// Nine bits for each channel over a shared exponent.
uint32_t pack_rgb9e5(Vec3 color) {
    color = glm::clamp(color, 0.0f, 65000.0f);
    const int exponent =
        std::ilogb(max_of(max_component(color) * (512.5f / 512.0f), 0x1p-16f)) + 16;
    const glm::uvec3 bits(glm::min(color * std::ldexp(1.0f, 24 - exponent) + 0.5f, 511.0f));
    return bits.x | bits.y << 9 | bits.z << 18 | static_cast<uint32_t>(exponent) << 27;
}

}  // namespace

PreparedEnvironment::PreparedEnvironment(const EnvironmentMap& map)
    : words_(2 * level_cells.size()) {
    if (map.image().pixels.size() == 1) {
        const Vec3 radiance(map.image().pixels[0]);
        scale_ = max_of(max_component(radiance), 1e-30f);
        for (size_t level = 0; level < level_cells.size(); ++level) {
            words_[2 * level] = static_cast<uint32_t>(words_.size());
            words_[2 * level + 1] = 1;
        }
        words_.insert(words_.end(), 4, pack_rgb9e5(radiance / scale_));
        return;
    }
    FloatImage sharp = resampled(map.image(), 256);
    sun_ = lift_sun(sharp);
    scale_ = max_of(power_of(sharp) / (4.0f * pi), 1e-30f);
    const Blur blur(sharp);
    for (int32_t level = 0; level <= roughest_level; ++level) {
        const uint32_t cells = level_cells[level];
        const auto first = static_cast<uint32_t>(words_.size());
        words_[2 * level] = first;
        words_[2 * level + 1] = cells;
        words_.resize(first + square(cells + 1));
        tbb::parallel_for(0u, cells + 1, [&](uint32_t y) {
            for (uint32_t x = 0; x <= cells; ++x) {
                const Vec3 direction = octahedron_to_direction(Vec2(x, y) * (2.0f / cells) - 1.0f);
                words_[first + y * (cells + 1) + x] = pack_rgb9e5(blur(level, direction) / scale_);
            }
        });
    }
}

}  // namespace triptych::raster
