#include "render/backend/host_develop.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "render/core/cpu_dispatch.h"

namespace triptych {
namespace {

/// to_unorm8(linear_to_srgb(x)) for x in [0, 1] in one lookup, where that costs a pow().
class SrgbEncoder {
public:
    static constexpr int fraction_bits = 16;
    static constexpr int step_bits =
        12;  // Finer than the darkest level, so a step holds at most one.
    static constexpr float scale = 1 << (step_bits + fraction_bits);

    SrgbEncoder() {
        const auto level = [](int32_t fixed) {
            return to_unorm8(linear_to_srgb(static_cast<float>(fixed) / scale));
        };
        for (int32_t step = 0; step <= 1 << step_bits; ++step) {
            const int32_t start = step << fraction_bits;
            const auto within = std::views::iota(0, 1 << fraction_bits);
            const auto rise = std::ranges::partition_point(
                within, [&](int32_t i) { return level(start + i) == level(start); });
            // Adding a fraction carries into the level from the point where that rises.
            entries_[step] =
                (level(start) << fraction_bits) + static_cast<int32_t>(within.end() - rise);
        }
    }

    uint32_t operator()(int32_t fixed) const {
        return static_cast<uint32_t>(entries_[fixed >> fraction_bits] +
                                     (fixed & ((1 << fraction_bits) - 1))) >>
               fraction_bits;
    }

private:
    std::array<int32_t, (1 << step_bits) + 1> entries_;
};

[[gnu::noinline]] const SrgbEncoder& srgb_encoder() {
    static const SrgbEncoder encoder;
    return encoder;
}

/// Two loops, so that the compiler can vectorise the first.
template <ToneMap Curve>
TRIPTYCH_CPU_DISPATCH void develop_colors(float gain, std::span<const Vec4> values, Rgba8* pixels) {
    constexpr size_t batch = 256;
    const SrgbEncoder& encode = srgb_encoder();
    std::array<std::array<int32_t, batch>, 3> fixed;
    for (size_t first = 0; first < values.size(); first += batch) {
        const size_t count = std::min(batch, values.size() - first);
        for (size_t i = 0; i < count; ++i) {
            const Vec3 color = tone_map(Curve, Vec3(values[first + i]) * gain);
            for (int k = 0; k < 3; ++k)
                fixed[k][i] = static_cast<int32_t>(saturate(color[k]) * SrgbEncoder::scale);
        }
        for (size_t i = 0; i < count; ++i)
            pixels[first + i] = {encode(fixed[0][i]), encode(fixed[1][i]), encode(fixed[2][i]),
                                 255};
    }
}

}  // namespace

void develop(const Developer& developer, std::span<const Vec4> values, Rgba8* pixels) {
    using enum ToneMap;
    if (developer.aov != Aov::color || developer.transparent) {
        std::ranges::transform(values, pixels, developer);
        return;
    }
    switch (developer.curve) {
        case neutral: return develop_colors<neutral>(developer.gain, values, pixels);
        case agx: return develop_colors<agx>(developer.gain, values, pixels);
        case aces: return develop_colors<aces>(developer.gain, values, pixels);
        case linear: return develop_colors<linear>(developer.gain, values, pixels);
    }
}

}  // namespace triptych
