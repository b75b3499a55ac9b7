#include "kernels/film/resolve.h"

#include "kernels/cuda/check.h"

namespace triptych {
namespace {

constexpr uint32_t block_size = 256;

/// One block, with a thread for each strip.
__global__ void __launch_bounds__(meter_strips)
    meter_kernel(FilmView film, Display display, Developer* developer) {
    __shared__ Vec2 strips[meter_strips];
    __shared__ Vec3 zones[meter_zones];
    strips[threadIdx.x] = meter_strip(film, threadIdx.x);
    __syncthreads();
    if (threadIdx.x < meter_zones) zones[threadIdx.x] = meter_zone(strips, threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0) *developer = make_developer(film, display, meter_total(zones));
}

__global__ void develop_kernel(FilmView film, Display display, const Developer* metered,
                               Rgba8* pixels) {
    const uint32_t index = blockIdx.x * block_size + threadIdx.x;
    if (index >= film.width * film.height) return;
    const Developer developer = metered ? *metered : make_developer(film, display, {});
    // glm's vectors are aligned to one component; these casts make each access one instruction.
    const float4 value = reinterpret_cast<const float4*>(film.pixels)[index];
    const Rgba8 pixel = developer({value.x, value.y, value.z, value.w});
    reinterpret_cast<uchar4*>(pixels)[index] = {pixel.x, pixel.y, pixel.z, pixel.w};
}

}  // namespace

void launch_resolve(const FilmView& film, const Display& display, Developer* developer,
                    Rgba8* pixels, cudaStream_t stream) {
    const bool metered = needs_meter(film, display);
    if (metered) meter_kernel<<<1, meter_strips, 0, stream>>>(film, display, developer);
    const uint32_t blocks = divide_rounding_up(film.width * film.height, block_size);
    develop_kernel<<<blocks, block_size, 0, stream>>>(film, display, metered ? developer : nullptr,
                                                      pixels);
    cuda::check_launch();
}

}  // namespace triptych
