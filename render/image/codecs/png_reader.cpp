#include <png.h>

#include "render/core/byte_reader.h"
#include "render/image/codecs/codecs.h"

namespace triptych {
namespace {

constexpr uint64_t best_deflate_ratio = 1032;

/// libpng reading from memory. Its errors leave as exceptions, through its C frames.
class PngStream {
public:
    explicit PngStream(std::string_view bytes)
        : reader_(bytes),
          png_(png_create_read_struct(
              PNG_LIBPNG_VER_STRING, nullptr,
              [](png_structp, const char* cause) {
                  throw Error(fmt::format("damaged PNG ({})", cause));
              },
              [](png_structp, const char*) {})),
          info_(png_create_info_struct(png_)) {
        if (!info_) throw std::bad_alloc();
        png_set_read_fn(png_, &reader_, [](png_structp png, png_bytep to, size_t count) {
            std::memcpy(to, static_cast<ByteReader*>(png_get_io_ptr(png))->take(count).data(),
                        count);
        });
    }
    ~PngStream() { png_destroy_read_struct(&png_, &info_, nullptr); }
    PngStream(const PngStream&) = delete;
    PngStream& operator=(const PngStream&) = delete;

    png_structp png() const { return png_; }
    png_infop info() const { return info_; }

private:
    ByteReader reader_;
    png_structp png_;
    png_infop info_;
};

}  // namespace

template <class Pixel>
Image<Pixel> decode_png(std::string_view bytes) {
    const PngStream stream(bytes);
    png_structp png = stream.png();
    png_infop info = stream.info();
    png_read_info(png, info);
    const uint32_t width = png_get_image_width(png, info);
    const uint32_t height = png_get_image_height(png, info);
    const unsigned pixel_bits = png_get_bit_depth(png, info) * png_get_channels(png, info);
    check_image_size(width, height, bytes.size() * best_deflate_ratio * 8 / pixel_bits);

    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    if constexpr (sizeof(Pixel) == 4) {
        png_set_scale_16(png);
    } else {
        png_set_expand_16(png);
    }
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    Image<Pixel> image(width, height);
    for (int pass = 0; pass < passes; ++pass) {
        for (uint32_t y = 0; y < height; ++y) {
            png_read_row(png, reinterpret_cast<png_bytep>(&image.at(0, y)), nullptr);
        }
    }
    if constexpr (sizeof(Pixel) == 8 && std::endian::native == std::endian::little) {
        for (Pixel& pixel : image.pixels) pixel = pixel << uint16_t{8} | pixel >> uint16_t{8};
    }
    return image;
}

template ByteImage decode_png(std::string_view);
template WordImage decode_png(std::string_view);

ImageMetadata png_metadata(std::string_view bytes) {
    const PngStream stream(bytes);
    png_read_info(stream.png(), stream.info());
    png_textp texts = nullptr;
    const int count = png_get_text(stream.png(), stream.info(), &texts, nullptr);
    ImageMetadata metadata;
    for (int i = 0; i < count; ++i) metadata[texts[i].key] = texts[i].text;
    return metadata;
}

}  // namespace triptych
