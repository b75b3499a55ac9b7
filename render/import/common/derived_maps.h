#pragma once

#include "render/import/common/textures.h"

// Textures in glTF's channel layout, made from those of older formats.
namespace triptych {

bool is_grey(const ByteImage& image);

/// `mask` where nearly every texel is clear or solid.
AlphaMode alpha_mode_of(const ByteImage& image);

SharedImage normals_from_heights(const ByteImage& heights);

/// `color`, which may be null, with the alpha of `opacity`, or its brightness if it has none.
SharedImage with_opacity(const ByteImage* color, const ByteImage& opacity);

/// Either may be null. Green and blue are read, so one packed map can serve as both.
SharedImage packed_metal_roughness(const ByteImage* roughness, const ByteImage* metallic);

}  // namespace triptych
