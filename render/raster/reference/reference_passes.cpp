#include "render/raster/reference/reference_passes.h"

namespace triptych::raster {

void run_reference(const PixelPass& pass, const Rect& area) {
    std::visit(
        [&](const auto& chosen) {
            for (int32_t y = area.y0; y <= area.y1; ++y) {
                for (int32_t x = area.x0; x <= area.x1; ++x) run_pixel(chosen, x, y);
            }
        },
        pass);
}

}  // namespace triptych::raster
