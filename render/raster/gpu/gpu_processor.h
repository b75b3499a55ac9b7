#pragma once

#include "kernels/raster/gpu/tuning.h"
#include "render/raster/processor.h"

namespace triptych::raster {

std::unique_ptr<Processor> make_gpu_processor(GpuTuning tuning);

}  // namespace triptych::raster
