#pragma once

#include <stop_token>

#include "render/image/image.h"

namespace triptych {

/// What the surfaces look like without noise; both are empty, or of the picture's size.
struct DenoiseGuides {
    FloatImage albedo;
    FloatImage normal;
};

bool has_open_image_denoise();

/// Needs has_open_image_denoise(). Denoises red, green and blue on the CPU. Throws Error, or
/// Cancelled once `stop` is requested.
FloatImage denoise(FloatImage picture, const DenoiseGuides& guides,
                   const std::stop_token& stop = {});

}  // namespace triptych
