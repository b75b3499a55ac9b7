#pragma once

#include "render/backend/backend.h"

namespace triptych {

/// Embree and oneTBB.
std::unique_ptr<Backend> make_cpu_tracer();

/// CUDA. Defined only in a build that has it.
std::unique_ptr<Backend> make_gpu_tracer();

}  // namespace triptych
