#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "render/image/image.h"

namespace triptych {

inline constexpr uint32_t max_image_side = 32768;
inline constexpr uint64_t max_image_pixels = uint64_t{1} << 29;

/// Encoded values with straight alpha, as in ByteImage, at 16 bits.
using WordImage = Image<Rgba16>;

/// UTF-8 text by key. A key is 1 to 79 ASCII letters, digits and punctuation other than '='.
using ImageMetadata = std::map<std::string, std::string>;

/// Further channels of an EXR, named `name`.R, `name`.G and so on.
struct ImageLayer {
    std::string name;
    std::string channels;               ///< A letter for each component kept: "RGB", "XYZ", "Z".
    const FloatImage* image = nullptr;  ///< As large as the main image.
};

struct ImageExtras {
    ImageMetadata metadata;          ///< Kept by PNG, JPEG and EXR.
    std::vector<ImageLayer> layers;  ///< Kept by EXR.
};

/// Reads Radiance HDR, EXR or PFM as stored, and PNG, JPEG, WebP, TGA or BMP decoded from sRGB.
/// Throws Error naming the file and the cause, as do the other functions that take a file.
FloatImage read_linear_image(const std::filesystem::path& file);

/// Reads any of the same formats as encoded bytes.
ByteImage read_byte_image(const std::filesystem::path& file);

/// The same from memory. The contents decide the format. Throws Error with the cause alone.
/// `not_finite`, if given, receives the number of pixels that were made black for being so.
ByteImage decode_byte_image(std::string_view bytes, uint64_t* not_finite = nullptr);

/// The pixels whose colour has a NaN or an infinity.
uint64_t count_not_finite(const FloatImage& image);

/// Reads back an ImageLayer of an EXR. Components beyond `channels` are zero.
FloatImage read_image_layer(const std::filesystem::path& file, const std::string& name,
                            const std::string& channels);

/// Empty for a picture that has none.
ImageMetadata read_image_metadata(const std::filesystem::path& file);

/// What a file of this name holds: linear floats (.exr, .pfm) or display values (.png, .jpg).
enum class ImageKind { linear, display };

/// Throws Error for an extension that cannot be written.
ImageKind output_kind(const std::filesystem::path& file);

/// The file appears whole or not at all; a failure throws Error and leaves any old file intact.
/// PFM and JPEG drop alpha. Only PNG takes a WordImage.
void write_image(const std::filesystem::path& file, const FloatImage& image,
                 const ImageExtras& extras = {});
void write_image(const std::filesystem::path& file, const ByteImage& image,
                 const ImageExtras& extras = {});
void write_image(const std::filesystem::path& file, const WordImage& image,
                 const ImageExtras& extras = {});

}  // namespace triptych
