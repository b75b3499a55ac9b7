#pragma once

#include "kernels/scene/camera.h"
#include "render/denoise/open_image_denoise.h"

namespace triptych {

/// The window's filter, on the CPU and without history: for where Open Image Denoise is missing.
/// `depth` and the guides are of the picture's size.
FloatImage quick_denoise(FloatImage picture, const DenoiseGuides& guides, const FloatImage& depth,
                         const CameraView& camera, const std::stop_token& stop = {});

}  // namespace triptych
