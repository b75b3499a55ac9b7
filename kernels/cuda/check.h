#pragma once

#include <cuda_runtime_api.h>

#include <source_location>
#include <string>

namespace triptych::cuda {

/// The status in plain words, with what to do about it where that is known.
std::string explain(cudaError_t status);

/// Throws DeviceError unless the call succeeded.
void check(cudaError_t status, std::source_location where = std::source_location::current());

/// Call after every kernel launch.
inline void check_launch(std::source_location where = std::source_location::current()) {
    check(cudaGetLastError(), where);
}

}  // namespace triptych::cuda
