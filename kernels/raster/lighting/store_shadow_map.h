#pragma once

#include "kernels/raster/lighting/shadow.h"
#include "kernels/raster/visibility/projection.h"
#include "kernels/raster/visibility/visibility_buffer.h"

namespace triptych::raster {

/// Keeps the distances of a visibility buffer that was drawn from a lamp.
struct StoreShadowMap {
    View view;  ///< A whole number of vectors wide.
    VisibilityBuffer visibility;
    float* distances = nullptr;

    template <class F>
    TRIPTYCH_HOST_DEVICE void run(int32_t x, int32_t y) const {
        const F depth =
            visibility.depth(visibility.layout.index(Lanes<F>::counting_from(x), IntOf<F>(y)));
        store(distances + y * view.width + x,
              select(depth > 0.0f, depth_to_z(view, depth), F(unblocked)));
    }
};

}  // namespace triptych::raster
