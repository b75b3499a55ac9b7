#pragma once

#include <cuda_runtime_api.h>

namespace triptych::cuda {

/// Fails where any kernel would: no driver, no code for this GPU, or an earlier fault.
cudaError_t run_empty_kernel();

}  // namespace triptych::cuda
