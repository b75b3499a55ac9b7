#include "render/import/common/derived_maps.h"

#include "render/core/parallel.h"

namespace triptych {
namespace {

/// Files give no depth for heights. Black to white is taken as this share of the map's width.
constexpr float height_range = 0.01f;

template <class Test>
double share_of(const ByteImage& image, const Test& test) {
    const size_t count = image.pixels.size();
    return 1.0 * count_items(count, [&](size_t i) { return test(image.pixels[i]); }) / count;
}

template <class Texel>
SharedImage make_image(uint32_t width, uint32_t height, const Texel& texel) {
    auto image = std::make_shared<ByteImage>(width, height);
    for_each_index(height, [&](uint32_t y) {
        for (uint32_t x = 0; x < width; ++x) image->at(x, y) = texel(x, y);
    });
    return image;
}

/// As large as the larger of the two. A null image reads as white.
template <class Mix>
SharedImage combine(const ByteImage* a, const ByteImage* b, const Mix& mix) {
    const ByteImage& larger = !b || (a && a->pixels.size() >= b->pixels.size()) ? *a : *b;
    return make_image(larger.width, larger.height, [&](uint32_t x, uint32_t y) {
        const auto texel = [&](const ByteImage* image) {
            if (!image) return Rgba8(255);
            return image->at(x * image->width / larger.width, y * image->height / larger.height);
        };
        return mix(texel(a), texel(b));
    });
}

}  // namespace

bool is_grey(const ByteImage& image) {
    constexpr int compression_noise = 8;
    return share_of(image, [](Rgba8 p) {
               return std::max({p.x, p.y, p.z}) - std::min({p.x, p.y, p.z}) <= compression_noise;
           }) > 0.9;
}

AlphaMode alpha_mode_of(const ByteImage& image) {
    if (share_of(image, [](Rgba8 p) { return p.w < 250; }) == 0.0) return AlphaMode::opaque;
    const double clear = share_of(image, [](Rgba8 p) { return p.w < 16; });
    const double partial = share_of(image, [](Rgba8 p) { return p.w >= 16 && p.w < 240; });
    return partial < 0.15 && partial < clear ? AlphaMode::mask : AlphaMode::blend;
}

SharedImage normals_from_heights(const ByteImage& heights) {
    const uint32_t width = heights.width;
    const uint32_t height = heights.height;
    const float slope_per_step = height_range * width / (2.0f * 255.0f);
    return make_image(width, height, [&](uint32_t x, uint32_t y) {
        const int leftward =
            heights.at((x + width - 1) % width, y).y - heights.at((x + 1) % width, y).y;
        const int downward =
            heights.at(x, (y + 1) % height).y - heights.at(x, (y + height - 1) % height).y;
        const Vec3 normal = glm::normalize(Vec3(Vec2(leftward, downward) * slope_per_step, 1.0f));
        return Rgba8(normal * 127.5f + 128.0f, 255);
    });
}

SharedImage with_opacity(const ByteImage* color, const ByteImage& opacity) {
    const int channel = alpha_mode_of(opacity) == AlphaMode::opaque ? 1 : 3;
    return combine(color, &opacity,
                   [=](Rgba8 c, Rgba8 o) { return Rgba8(c.x, c.y, c.z, o[channel]); });
}

SharedImage packed_metal_roughness(const ByteImage* roughness, const ByteImage* metallic) {
    return combine(roughness, metallic, [](Rgba8 r, Rgba8 m) { return Rgba8(255, r.y, m.z, 255); });
}

}  // namespace triptych
