#pragma once

#include <span>

#include "kernels/film/develop.h"

namespace triptych {

/// Does to each value what `developer` does, many times faster for an opaque colour picture.
void develop(const Developer& developer, std::span<const Vec4> values, Rgba8* pixels);

}  // namespace triptych
