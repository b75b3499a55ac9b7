#pragma once

#include <variant>

#include "kernels/raster/lighting/store_shadow_map.h"
#include "kernels/raster/screen/anti_aliasing.h"
#include "kernels/raster/shading/debug_view.h"
#include "kernels/raster/shading/peel.h"
#include "kernels/raster/shading/shade_basic.h"

namespace triptych::raster {

/// Work that is done once for each pixel of an area, in any order.
using PixelPass =
    std::variant<StoreShadowMap, HalveDepth, FindOcclusion, SmoothOcclusion, ShadeBasic,
                 ShadeLayered, StartPeeling, PeelLayer, LookThrough, FinishPeeling, SmoothEdges,
                 KeepSmoothedEdges, Accumulate, ShowDebugView>;

/// A pass that takes a row of lanes at a time; the others take one pixel.
template <class Pass>
concept RowPass = requires(const Pass& pass) { pass.template run<float>(0, 0); };

template <class Pass>
TRIPTYCH_HOST_DEVICE inline void run_pixel(const Pass& pass, int32_t x, int32_t y) {
    if constexpr (RowPass<Pass>) {
        pass.template run<float>(x, y);
    } else {
        pass(x, y);
    }
}

}  // namespace triptych::raster
