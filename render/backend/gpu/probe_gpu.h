#pragma once

#include "render/backend/paths.h"

namespace triptych {

/// Starts CUDA on the calling thread's device and checks that this build's kernels run there.
PathStatus probe_gpu();

}  // namespace triptych
