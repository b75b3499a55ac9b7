// The vector case of kernels/raster/texel.h, by the rules of kernels/texture/texture.h. Highway
// includes this file once for each target.
#if defined(TRIPTYCH_RASTER_TEXTURE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_RASTER_TEXTURE_INL
#undef TRIPTYCH_RASTER_TEXTURE_INL
#else
#define TRIPTYCH_RASTER_TEXTURE_INL
#endif

#include <hwy/cache_control.h>

#include "kernels/raster/texel.h"
#include "render/raster/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace triptych::raster::HWY_NAMESPACE {

/// The two texels around a coordinate along one axis, and the weight of the second.
struct TexelPair {
    Ints first, second;
    Floats weight;
};

inline TexelPair texel_pair(Floats coordinate, int32_t size, Wrap wrap, bool nearest) {
    if (wrap == Wrap::repeat) coordinate = coordinate - floor_of(coordinate);
    if (wrap == Wrap::mirror)
        coordinate = 1.0f - abs_of(coordinate - 2.0f * floor_of(0.5f * coordinate) - 1.0f);
    const Floats inside = select(coordinate > 0.0f, min_of(coordinate, 1.0f), Floats(0.0f));
    const Floats position = inside * raster::to_float(size);
    if (nearest) {
        const Ints texel = min_of(to_int(position), size - 1);
        return {texel, texel, 0.0f};
    }
    const Ints second = to_int(position + 0.5f);
    const bool wraps = wrap == Wrap::repeat;
    return {select(second > 0, second - 1, Ints(wraps ? size - 1 : 0)),
            select(second < size, second, Ints(wraps ? 0 : size - 1)),
            position + 0.5f - to_float(second)};
}

/// One mip level.
struct Level {
    const uint32_t* texels;
    int32_t width, height;
    TextureSampler sampler;
    int32_t ahead = 0;  ///< From a texel to one that later pixels will want.

    Level(const TextureView& texture, uint32_t level)
        : texels(reinterpret_cast<const uint32_t*>(level == 0 ? texture.texels
                                                              : texture.levels[level])),
          width(static_cast<int32_t>(mip_size(texture.width, level))),
          height(static_cast<int32_t>(mip_size(texture.height, level))),
          sampler(texture.sampler) {}

    /// Calls `add(packed texels, weights)` for each of the four texels of a bilinear lookup.
    template <class Add>
    void for_each_texel(const Uv<Floats>& at, const Floats& weight, Add&& add) const {
        const auto position = [](const Floats& coordinate, int32_t size, Wrap wrap) {
            const Floats tiled =
                wrap == Wrap::repeat ? coordinate - floor_of(coordinate) : coordinate;
            return fused(tiled, raster::to_float(size), -0.5f);
        };
        const Floats x = position(at.u, width, sampler.wrap_u),
                     y = position(at.v, height, sampler.wrap_v);
        Floats right = x - floor_of(x), below = y - floor_of(y);
        std::array<Ints, 2> top, bottom;
        const Mask interior = x >= 0.0f && x < raster::to_float(width - 1) && y >= 0.0f &&
                              y < raster::to_float(height - 1);
        if (!sampler.nearest && !any_of(!interior)) {
            const SpilledIndices corner(to_int(y) * width + to_int(x));
            top = gather_pairs(texels, corner);
            bottom = gather_pairs(texels + width, corner);
            for (int32_t i = 0; i < lane_count; i += 3)
                hwy::Prefetch(texels +
                              std::min<uint32_t>(corner.lanes[i] + ahead, width * height - 1));
        } else {
            const TexelPair columns = texel_pair(at.u, width, sampler.wrap_u, sampler.nearest);
            const TexelPair rows = texel_pair(at.v, height, sampler.wrap_v, sampler.nearest);
            const auto along_row = [&](const Ints& start) {
                return std::array{gather(texels, start + columns.first),
                                  gather(texels, start + columns.second)};
            };
            top = along_row(rows.first * width);
            bottom = along_row(rows.second * width);
            right = columns.weight;
            below = rows.weight;
        }
        const Floats lower = weight * below, upper = weight - lower;
        add(top[0], upper - upper * right);
        add(top[1], upper * right);
        add(bottom[0], lower - lower * right);
        add(bottom[1], lower * right);
    }
};

inline Floats sample_alpha(const TextureView& texture, const Uv<Floats>& at) {
    Floats sum = 0.0f;
    Level(texture, 0)
        .for_each_texel(at, 1.0f / 255.0f, [&](const Ints& texel, const Floats& weight) {
            sum = fused(to_float((texel >> 24) & 0xff), weight, sum);
        });
    return sum;
}

/// Within 0.01 for x >= 1, and exact at powers of two.
inline Floats rough_log2(const Floats& x) {
    const Floats linear = to_float(bits_of(x) - 0x3f800000) * 0x1p-23f;
    const Floats fraction = linear - floor_of(linear);
    return linear + 0.346f * fraction * (1.0f - fraction);
}

/// sRGB texels are filtered as squares, which is nearly linear light and needs no table. This
/// takes the result, in squared bytes, the rest of the way, to within 0.1 of an sRGB level.
inline Floats squares_to_linear(const Floats& squares) {
    const Floats x = sqrt_of(squares) * (1.0f / 255.0f);
    const Floats base = fused(x, 1.0f / 1.055f, 0.055f / 1.055f);
    const Floats root = sqrt_of(base);
    const Floats power = fused(fused(fused(0.092501f, root, -0.325618f), root, 1.177852f), root,
                               0.055265f);  // base^0.4
    return select(x < 0.04045f, x * (1.0f / 12.92f), base * base * power);
}

/// Lanes can differ in level and in number of taps: all go through every one that any needs.
TRIPTYCH_LANES_ENTRY inline Triple<Floats> sample_color(const TextureView& texture,
                                                        const Uv<Floats>& at, const Uv<Floats>& dx,
                                                        const Uv<Floats>& dy) {
    const auto texels_across = [&](const Uv<Floats>& step) {
        const Floats u = step.u * static_cast<float>(texture.width);
        const Floats v = step.v * static_cast<float>(texture.height);
        const Floats squared = u * u + v * v;
        return select(squared < 1e12f, sqrt_of(squared), Floats(1e6f));
    };
    const Floats across_x = texels_across(dx), across_y = texels_across(dy);
    const Floats longest = max_of(across_x, across_y);
    const Floats shortest = max_of(min_of(across_x, across_y), 1.0f);
    const Floats taps =
        clamp_to(floor_of(longest / shortest + anisotropy_rounding), 1.0f, float{max_anisotropy});
    const Floats share = 1.0f / taps;
    const Floats exact = min_of(rough_log2(max_of(longest * share, 1.0f)),
                                static_cast<float>(texture.level_count - 1));
    const Floats fine = floor_of(exact);
    const Floats level =
        fine + clamp_to_unit((exact - fine - 0.5f) * (1.0f / mip_blend_share) + 0.5f);
    const Mask along_x = across_x > across_y;
    const Uv<Floats> step{select(along_x, dx.u, dy.u) * share, select(along_x, dx.v, dy.v) * share};

    // Pixels are shaded from left to right.
    constexpr float pixels_ahead = 10.0f;
    const auto lead = [](const Floats& rate) {
        return hn::GetLane(select(abs_of(rate) < 0.01f, rate * pixels_ahead, Floats(0.0f)).raw);
    };
    const Vec2 ahead(lead(dx.u), lead(dx.v));

    const bool srgb = texture.sampler.srgb;
    Triple<Floats> rgb(0.0f);
    const auto add = [&](const Ints& texel, const Floats& weight) {
        const Triple<Floats> bytes{to_float(texel & 0xff), to_float((texel >> 8) & 0xff),
                                   to_float((texel >> 16) & 0xff)};
        rgb += (srgb ? bytes * bytes : bytes) * weight;
    };
    const auto coarsest = static_cast<uint32_t>(std::ceil(highest_lane(level)));
    for (auto mip = static_cast<uint32_t>(lowest_lane(level)); mip <= coarsest; ++mip) {
        Level source(texture, mip);
        const glm::ivec2 texels_ahead(ahead * Vec2(source.width, source.height));
        source.ahead = texels_ahead.y * source.width + texels_ahead.x;
        const Floats weight = (1.0f - abs_of(level - static_cast<float>(mip))) * share;
        for (Floats tap = 0.5f; any_of(weight > 0.0f && tap < taps); tap = tap + 1.0f) {
            const Floats offset = tap - 0.5f * taps;
            source.for_each_texel({fused(step.u, offset, at.u), fused(step.v, offset, at.v)},
                                  select(weight > 0.0f && tap < taps, weight, Floats(0.0f)), add);
        }
    }
    if (!srgb) return rgb * Floats(1.0f / 255.0f);
    return {squares_to_linear(rgb.x), squares_to_linear(rgb.y), squares_to_linear(rgb.z)};
}

}  // namespace triptych::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
