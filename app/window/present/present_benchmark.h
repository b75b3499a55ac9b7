#pragma once

#include "render/bench/path_benchmark.h"

namespace triptych::window {

/// Times the way from a film on the GPU to a finished texture, by each transfer that works, at
/// 1080p and 4K. It needs a current OpenGL context, and returns nothing without a GPU.
std::vector<PresentRun> measure_presenting(Progress& progress);

}  // namespace triptych::window
