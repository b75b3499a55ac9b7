#pragma once

#include <cuda_runtime_api.h>

#include "kernels/film/develop.h"

namespace triptych {

/// Meters and develops a film into `pixels`, which may be a mapped PBO. `developer` is scratch.
/// All three are in device memory.
void launch_resolve(const FilmView& film, const Display& display, Developer* developer,
                    Rgba8* pixels, cudaStream_t stream);

}  // namespace triptych
