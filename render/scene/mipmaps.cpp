#include "render/scene/mipmaps.h"

#include <tbb/parallel_for.h>

#include "kernels/texture/texture.h"

namespace triptych {
namespace {

uint8_t encode_srgb(float linear) {
    constexpr size_t steps = 8192;  // Finer than the darkest sRGB level, 1 / 3295.
    static const auto table = [] {
        std::array<uint8_t, steps + 1> levels{};
        for (size_t i = 0; i <= steps; ++i) levels[i] = to_unorm8(linear_to_srgb(float(i) / steps));
        return levels;
    }();
    return table[static_cast<size_t>(linear * (2 * steps) + 1.0f) / 2];
}

ByteImage halve(const ByteImage& image, bool srgb) {
    ByteImage half(mip_size(image.width, 1), mip_size(image.height, 1));
    const TextureView source{
        .texels = image.pixels.data(),
        .width = image.width,
        .height = image.height,
        .sampler = {.wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp, .srgb = srgb}};
    const bool even = image.width % 2 == 0 && image.height % 2 == 0;
    const auto mean_under = [&](uint32_t x, uint32_t y) {
        using software_texture::decode;
        if (!even)
            return sample_texture(source, (Vec2(x, y) + 0.5f) / Vec2(half.width, half.height));
        const Rgba8* top = &image.at(2 * x, 2 * y);
        const Rgba8* bottom = top + image.width;
        return 0.25f * (decode(top[0], srgb) + decode(top[1], srgb) + decode(bottom[0], srgb) +
                        decode(bottom[1], srgb));
    };
    tbb::parallel_for(0u, half.height, [&](uint32_t y) {
        for (uint32_t x = 0; x < half.width; ++x) {
            const Vec4 mean = mean_under(x, y);
            Rgba8 texel(mean * 255.0f + 0.5f);
            if (srgb)
                texel = {encode_srgb(mean.x), encode_srgb(mean.y), encode_srgb(mean.z), texel.w};
            half.at(x, y) = texel;
        }
    });
    return half;
}

}  // namespace

std::vector<ByteImage> make_mipmaps(const ByteImage& image, bool srgb) {
    std::vector<ByteImage> levels;
    for (const ByteImage* last = &image; last->pixels.size() > 1; last = &levels.back()) {
        levels.push_back(halve(*last, srgb));
    }
    return levels;
}

}  // namespace triptych
