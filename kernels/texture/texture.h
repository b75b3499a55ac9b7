#pragma once

#include <array>

#include "kernels/core/color.h"
#include "kernels/texture/sampler.h"

namespace triptych {

/// A texture as kernels read it: through the texture units on the GPU, and by the same rules in
/// software on the CPU.
struct TextureView {
    uint64_t device_texture = 0;           ///< A cudaTextureObject_t.
    const Rgba8* texels = nullptr;         ///< Level 0.
    const Rgba8* const* levels = nullptr;  ///< Every mip level, on the host, if they were made.
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t level_count = 1;
    TextureSampler sampler;
};

inline constexpr int max_anisotropy = 8;

/// A footprint must be a quarter longer than its taps reach before it gets another.
inline constexpr float anisotropy_rounding = 0.75f;

/// In software, two mip levels are blended only over this middle share of the way between them.
inline constexpr float mip_blend_share = 0.3f;

TRIPTYCH_HOST_DEVICE inline uint32_t mip_size(uint32_t size, uint32_t level) {
    return glm::max(size >> level, 1u);
}

namespace software_texture {

inline const std::array<float, 256> srgb_table = [] {
    std::array<float, 256> table{};
    for (size_t i = 0; i < table.size(); ++i) table[i] = srgb_to_linear(i / 255.0f);
    return table;
}();

TRIPTYCH_HOST_DEVICE inline Vec4 decode(Rgba8 texel, bool srgb) {
    const Vec4 value = Vec4(texel) * (1.0f / 255.0f);
    if (!srgb) return value;
#ifdef __CUDA_ARCH__
    return {srgb_to_linear(value.x), srgb_to_linear(value.y), srgb_to_linear(value.z), value.w};
#else
    return {srgb_table[texel.x], srgb_table[texel.y], srgb_table[texel.z], value.w};
#endif
}

/// In one load, where glm's byte alignment would make four.
TRIPTYCH_HOST_DEVICE inline Rgba8 load_texel(const Rgba8* texel) {
#ifdef __CUDA_ARCH__
    return bits_as<Rgba8>(__ldg(reinterpret_cast<const uint32_t*>(texel)));
#else
    return *texel;
#endif
}

/// The two texels around a coordinate along one axis, and the weight of the second.
struct Footprint {
    int first, second;
    float weight;
};

TRIPTYCH_HOST_DEVICE inline Footprint footprint(float coordinate, int size, Wrap wrap,
                                                bool nearest) {
    if (wrap == Wrap::repeat) coordinate -= std::floor(coordinate);
    if (wrap == Wrap::mirror) {
        coordinate = 1.0f - std::abs(coordinate - 2.0f * std::floor(0.5f * coordinate) - 1.0f);
    }
    const float position = saturate(coordinate) * static_cast<float>(size);
    if (nearest) {
        const int texel = glm::min(static_cast<int>(position), size - 1);
        return {texel, texel, 0.0f};
    }
    const int second = static_cast<int>(position + 0.5f);
    const bool wraps = wrap == Wrap::repeat;
    return {second > 0 ? second - 1 : (wraps ? size - 1 : 0),
            second < size ? second : (wraps ? 0 : size - 1),
            position + 0.5f - static_cast<float>(second)};
}

TRIPTYCH_HOST_DEVICE inline Vec4 bilinear(const TextureView& texture, uint32_t level, Vec2 uv) {
    const TextureSampler sampler = texture.sampler;
    const int width = static_cast<int>(mip_size(texture.width, level));
    const int height = static_cast<int>(mip_size(texture.height, level));
    const Footprint x = footprint(uv.x, width, sampler.wrap_u, sampler.nearest);
    const Footprint y = footprint(uv.y, height, sampler.wrap_v, sampler.nearest);
    const Rgba8* texels = level == 0 ? texture.texels : texture.levels[level];
    const auto along_row = [&](int row) {
        const Rgba8* start = texels + static_cast<size_t>(row) * width;
        return glm::mix(decode(load_texel(start + x.first), sampler.srgb),
                        decode(load_texel(start + x.second), sampler.srgb), x.weight);
    };
    return glm::mix(along_row(y.first), along_row(y.second), y.weight);
}

inline Vec4 trilinear(const TextureView& texture, float level, Vec2 uv) {
    level = min_of(max_of(level, 0.0f), static_cast<float>(texture.level_count - 1));
    const auto fine = static_cast<uint32_t>(level);
    const float blend =
        saturate((level - static_cast<float>(fine) - 0.5f) / mip_blend_share + 0.5f);
    const Vec4 value = bilinear(texture, fine, uv);
    return blend > 0.0f ? glm::mix(value, bilinear(texture, fine + 1, uv), blend) : value;
}

/// Trilinear taps along the footprint's long axis, at the level that suits its short one.
inline Vec4 anisotropic(const TextureView& texture, Vec2 uv, Vec2 uv_dx, Vec2 uv_dy) {
    const Vec2 size(texture.width, texture.height);
    const float across_x = glm::length(uv_dx * size);
    const float across_y = glm::length(uv_dy * size);
    const float longest = max_of(across_x, across_y);
    const float shortest = max_of(min_of(across_x, across_y), 1.0f);
    const float taps =
        max_of(min_of(std::floor(longest / shortest + anisotropy_rounding), max_anisotropy), 1.0f);
    const float level = std::log2(max_of(longest / taps, 1.0f));
    const Vec2 step = (across_x > across_y ? uv_dx : uv_dy) / taps;
    Vec4 sum(0.0f);
    for (int i = 0; i < static_cast<int>(taps); ++i) {
        sum += trilinear(texture, level, uv + step * (static_cast<float>(i) + 0.5f - 0.5f * taps));
    }
    return sum / taps;
}

}  // namespace software_texture

/// Bilinear, at full resolution.
TRIPTYCH_HOST_DEVICE inline Vec4 sample_texture(const TextureView& texture, Vec2 uv) {
#ifdef __CUDA_ARCH__
    const float4 value = tex2DLod<float4>(texture.device_texture, uv.x, uv.y, 0.0f);
    return {value.x, value.y, value.z, value.w};
#else
    return software_texture::bilinear(texture, 0, uv);
#endif
}

/// Mipmapped and anisotropic, over a pixel whose sides span `uv_dx` and `uv_dy`.
TRIPTYCH_HOST_DEVICE inline Vec4 sample_texture(const TextureView& texture, Vec2 uv, Vec2 uv_dx,
                                                Vec2 uv_dy) {
#ifdef __CUDA_ARCH__
    const float4 value = tex2DGrad<float4>(texture.device_texture, uv.x, uv.y, {uv_dx.x, uv_dx.y},
                                           {uv_dy.x, uv_dy.y});
    return {value.x, value.y, value.z, value.w};
#else
    return software_texture::anisotropic(texture, uv, uv_dx, uv_dy);
#endif
}

}  // namespace triptych
