#include <webp/decode.h>

#include "render/core/byte_reader.h"
#include "render/image/codecs/codecs.h"

namespace triptych {

ByteImage decode_webp(std::string_view bytes) {
    ByteReader container(bytes);
    container.take(4);
    container.take(container.read<uint32_t>());

    const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
    int width = 0;
    int height = 0;
    if (!WebPGetInfo(data, bytes.size(), &width, &height)) throw Error("damaged WebP header");
    // A lossless picture of one colour takes a few bytes at any size.
    check_image_size(width, height, max_image_pixels);
    const std::unique_ptr<uint8_t, decltype(&WebPFree)> decoded(
        WebPDecodeRGBA(data, bytes.size(), &width, &height), WebPFree);
    if (!decoded) throw Error("damaged or animated WebP");
    ByteImage image(width, height);
    std::memcpy(image.pixels.data(), decoded.get(), image.pixels.size() * sizeof(Rgba8));
    return image;
}

}  // namespace triptych
