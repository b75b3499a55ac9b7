#include "kernels/raster/gpu/gpu_passes.h"

#include "kernels/cuda/check.h"

namespace triptych::raster {
namespace {

constexpr int32_t block_width = 16, block_height = 8;

/// Shading waits on long chains of loads, so more threads are worth a few spilled registers.
template <class Pass>
constexpr int resident_blocks = std::is_same_v<Pass, ShadeBasic> ? 6 : 1;

template <class Pass>
__global__ void __launch_bounds__(block_width* block_height, resident_blocks<Pass>)
    for_each_pixel(const __grid_constant__ Pass pass, const Rect area) {
    // A warp takes 8x4 pixels, which share more triangles and texels than a row does.
    const auto thread = static_cast<int32_t>(threadIdx.x);
    const int32_t x = area.x0 + blockIdx.x * block_width + (thread & 7) + (thread >> 2 & 8);
    const int32_t y = area.y0 + blockIdx.y * block_height + (thread >> 3 & 3) + (thread >> 4 & 4);
    if (x <= area.x1 && y <= area.y1) run_pixel(pass, x, y);
}

}  // namespace

void launch_pass(const PixelPass& pass, const Rect& area, cudaStream_t stream) {
    const dim3 blocks((area.x1 - area.x0) / block_width + 1,
                      (area.y1 - area.y0) / block_height + 1);
    std::visit(
        [&](const auto& chosen) {
            for_each_pixel<<<blocks, block_width * block_height, 0, stream>>>(chosen, area);
        },
        pass);
    cuda::check_launch();
}

}  // namespace triptych::raster
