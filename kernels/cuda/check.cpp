#include "kernels/cuda/check.h"

#include <filesystem>

#include "kernels/core/error.h"

namespace triptych::cuda {

std::string explain(cudaError_t status) {
    const std::string runtime = "CUDA " + std::to_string(CUDART_VERSION / 1000);
    int driver_version = 0;
    cudaDriverGetVersion(&driver_version);
    switch (status) {
        case cudaErrorMemoryAllocation: return "the GPU is out of memory";
        case cudaErrorNoDevice: return "no NVIDIA GPU was found";
        case cudaErrorStubLibrary: return "only a stub of the NVIDIA driver is installed";
        case cudaErrorInsufficientDriver:
            if (driver_version == 0) return "no NVIDIA driver is installed";
            return "the NVIDIA driver is too old for " + runtime + "; update it";
        case cudaErrorNoKernelImageForDevice:
            return "this build has no code for this GPU; rebuild on this machine";
        case cudaErrorUnsupportedPtxVersion:
            return "the NVIDIA driver is older than this build's compiler; update it";
        case cudaErrorSystemDriverMismatch:
            return "the NVIDIA driver and its kernel module differ; restart the machine";
        default: return cudaGetErrorString(status);
    }
}

void check(cudaError_t status, std::source_location where) {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // Otherwise the next launch would report a recoverable error again.
    if (status == cudaErrorMemoryAllocation) throw DeviceError(explain(status));
    const std::string file = std::filesystem::path(where.file_name()).filename().string();
    throw DeviceError("CUDA failed in " + file + ":" + std::to_string(where.line()) + ": " +
                      explain(status));
}

}  // namespace triptych::cuda
