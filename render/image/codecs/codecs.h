#pragma once

#include <fmt/format.h>

#include "kernels/core/error.h"
#include "render/image/image_file.h"

// Each format between memory and memory. Failures throw Error with the cause alone.
namespace triptych {

/// Refuses a size that is beyond the limits, or more than the data could hold at the format's
/// best compression, before anything is allocated for it.
inline void check_image_size(int64_t width, int64_t height, uint64_t most_pixels_in_data) {
    const auto refuse = [&](std::string_view reason) {
        throw Error(fmt::format("the image claims {} x {} pixels, {}", width, height, reason));
    };
    if (width <= 0 || height <= 0) refuse("which is none");
    if (width > max_image_side || height > max_image_side) {
        refuse(fmt::format("above the limit of {} a side", max_image_side));
    }
    const auto pixels = static_cast<uint64_t>(width * height);
    if (pixels > max_image_pixels) refuse(fmt::format("above the limit of {}", max_image_pixels));
    if (pixels > most_pixels_in_data) refuse("more than the file holds");
}

/// For Rgba8 and Rgba16. Colour profiles are ignored, as glTF requires.
template <class Pixel>
Image<Pixel> decode_png(std::string_view bytes);
template <class Pixel>
std::string encode_png(const Image<Pixel>& image, const ImageMetadata& metadata);
ImageMetadata png_metadata(std::string_view bytes);

ByteImage decode_jpeg(std::string_view bytes);
std::string encode_jpeg(const ByteImage& image, const ImageMetadata& metadata);
ImageMetadata jpeg_metadata(std::string_view bytes);

ByteImage decode_webp(std::string_view bytes);
ByteImage decode_bmp(std::string_view bytes);

/// TGA has no signature.
bool looks_like_tga(std::string_view bytes);
ByteImage decode_tga(std::string_view bytes);

FloatImage decode_radiance(std::string_view bytes);

FloatImage decode_pfm(std::string_view bytes);
std::string encode_pfm(const FloatImage& image);

/// The data window of the first part.
FloatImage decode_exr(std::string_view bytes);
FloatImage decode_exr_layer(std::string_view bytes, const std::string& name,
                            const std::string& channels);
std::string encode_exr(const FloatImage& image, const ImageExtras& extras);
ImageMetadata exr_metadata(std::string_view bytes);

}  // namespace triptych
