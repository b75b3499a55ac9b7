#pragma once

#include "render/backend/backend.h"

namespace triptych {

/// Adds Settings::denoise to a tracer: once the samples are in, the picture goes through Open
/// Image Denoise, or else quick_denoise(), and only then counts as finished. Without that setting
/// it changes nothing.
std::unique_ptr<Backend> with_denoising(std::unique_ptr<Backend> tracer);

}  // namespace triptych
