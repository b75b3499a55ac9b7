#pragma once

#include <atomic>

#include "kernels/raster/shading/shade_layered.h"

/// Translucent surfaces are peeled from the front, a layer for each draw call, so their order is
/// right at every pixel, also where they cut through each other.
namespace triptych::raster {

/// All the layers peeled so far at one pixel, as one.
struct Veil {
    Layer layer;
    float depth;  ///< Of the first, as is the id.
    uint32_t id;
};

struct Peeling {
    static constexpr uint64_t untouched = 0x7fffffff'ffffffffu;

    ShadingContext context;     ///< Its visibility buffer has the opaque surfaces.
    VisibilityBuffer layer;     ///< Drawn into; it starts each round as a copy of those.
    VisibilityBuffer ceiling;   ///< The last key peeled.
    Veil* veils = nullptr;      ///< Valid where the ceiling is not `untouched`.
    uint32_t* found = nullptr;  ///< Set if a pixel may have another layer that matters.
    Vec2 turn{1.0f, 0.0f};      ///< Of the blur's pattern, from frame to frame.
};

struct StartPeeling : Peeling {
    TRIPTYCH_HOST_DEVICE void operator()(int32_t x, int32_t y) const {
        const int32_t index = layer.layout.index(x, y);
        layer.set_key(index, context.visibility.key(index));
        ceiling.set_key(index, untouched);
    }
};

struct PeelLayer : Peeling {
    TRIPTYCH_HOST_DEVICE void operator()(int32_t x, int32_t y) const {
        constexpr float negligible = 1.0f / 1024.0f;
        const int32_t index = layer.layout.index(x, y);
        const uint64_t key = layer.key(index), opaque = context.visibility.key(index);
        if (key == opaque) return;
        const auto id = static_cast<uint32_t>(key);
        const Layer next =
            shade_layer(context, instance_of(context.geometry, id >> meshlet_bits), key, x, y);
        Veil& veil = veils[y * context.frame.width + x];
        if (ceiling.key(index) == untouched) {
            veil = {next, key_depth(key), id};
        } else {
            const Layer& above = veil.layer;
            veil.layer = {above.added + above.passed * next.added, above.passed * next.passed,
                          above.shift + next.shift, max_of(above.blur, next.blur)};
        }
        const bool goes_on = max_component(veil.layer.passed) > negligible;
        layer.set_key(index, opaque);
        ceiling.set_key(index, goes_on ? key : 0);
        if (goes_on) mark_found();
    }

private:
    TRIPTYCH_HOST_DEVICE void mark_found() const {
#ifdef __CUDA_ARCH__
        *found = 1;
#else
        const std::atomic_ref flag(*found);
        if (flag.load(std::memory_order_relaxed) == 0) flag.store(1, std::memory_order_relaxed);
#endif
    }
};

/// Adds what is seen through each veil to it. The frame cannot take the result yet, because
/// other pixels still have to read it.
struct LookThrough : Peeling {
    TRIPTYCH_HOST_DEVICE void operator()(int32_t x, int32_t y) const {
        constexpr int32_t blur_taps = 24;
        if (ceiling.key(layer.layout.index(x, y)) == untouched) return;
        const FrameImage& frame = context.frame;
        Veil& veil = veils[y * frame.width + x];
        const int32_t taps = veil.layer.blur > 0.7f ? blur_taps : 1;
        Vec4 sum = frame.colors[y * frame.width + x] * 1e-4f;
        float total = 1e-4f;
        Vec2 heading = turn;
        for (int32_t i = 0; i < taps; ++i) {
            const Vec2 at = Vec2(x, y) + 0.5f + veil.layer.shift +
                            heading * (veil.layer.blur * to_float(i) / blur_taps);
            const int32_t column = to_int(clamp_to(at.x, 0.0f, to_float(frame.width - 1)));
            const int32_t row = to_int(clamp_to(at.y, 0.0f, to_float(frame.height - 1)));
            heading = turned_by_golden_angle(heading);
            // What stands in front of the glass is not seen through it.
            if (context.visibility.depth(layer.layout.index(column, row)) > veil.depth) continue;
            sum += frame.colors[row * frame.width + column];
            total += 1.0f;
        }
        veil.layer.added += veil.layer.passed * Vec3(sum) / total;
        veil.layer.passed *= 1.0f - sum.w / total;
    }

private:
    TRIPTYCH_HOST_DEVICE static Vec2 turned_by_golden_angle(Vec2 v) {
        return {v.x * golden_cosine - v.y * golden_sine, v.x * golden_sine + v.y * golden_cosine};
    }
};

struct FinishPeeling : Peeling {
    TRIPTYCH_HOST_DEVICE void operator()(int32_t x, int32_t y) const {
        if (ceiling.key(layer.layout.index(x, y)) == untouched) return;
        const Veil& veil = veils[y * context.frame.width + x];
        write_pixel(context.frame, x, y,
                    {veil.layer.added, saturate(1.0f - average(veil.layer.passed)),
                     static_cast<int32_t>(hash(veil.id))});
    }
};

}  // namespace triptych::raster
