#pragma once

#include <filesystem>

#include "render/image/image.h"

namespace triptych {

/// Reads Radiance HDR, EXR or PFM as stored, and PNG, JPEG, WebP or TGA decoded from sRGB.
/// Throws Error naming the file and the cause.
FloatImage read_linear_image(const std::filesystem::path& file);

/// What a file of this name holds: linear floats (.exr, .pfm) or display bytes (.png, .jpg).
enum class ImageKind { linear, display };

/// Throws Error for an extension that cannot be written.
ImageKind output_kind(const std::filesystem::path& file);

/// The file appears whole or not at all; a failure throws Error and leaves any old file intact.
void write_image(const std::filesystem::path& file, const FloatImage& image);
void write_image(const std::filesystem::path& file, const ByteImage& image);

}  // namespace triptych
