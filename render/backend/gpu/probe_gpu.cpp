#include "render/backend/gpu/probe_gpu.h"

#include <fmt/format.h>

#include "kernels/cuda/check.h"
#include "kernels/cuda/self_test.h"

namespace triptych {

PathStatus probe_gpu() {
    int device = 0;
    cudaDeviceProp properties{};
    cudaError_t status = cudaGetDevice(&device);
    if (status == cudaSuccess) status = cuda::run_empty_kernel();
    if (status == cudaSuccess) status = cudaGetDeviceProperties(&properties, device);
    if (status != cudaSuccess) {
        cudaGetLastError();
        return {false, cuda::explain(status)};
    }
    return {true, fmt::format("{}, {} multiprocessors, {:.0f} GiB", properties.name,
                              properties.multiProcessorCount,
                              static_cast<double>(properties.totalGlobalMem) / (1 << 30))};
}

}  // namespace triptych
