#include <turbojpeg.h>

#include <memory>

#include "render/core/byte_reader.h"
#include "render/image/codecs/codecs.h"

namespace triptych {
namespace {

constexpr int quality = 95;
constexpr uint16_t comment_marker = 0xfffe;
constexpr uint16_t scan_marker = 0xffda;
constexpr uint64_t most_pixels_per_byte = 8 * 64;  // One bit for a block's mean.
constexpr int most_progressive_scans = 500;

using Codec = std::unique_ptr<void, decltype(&tj3Destroy)>;

Codec make_codec(int direction) {
    Codec codec(tj3Init(direction), tj3Destroy);
    if (!codec) throw std::bad_alloc();
    return codec;
}

/// Cameras and editors leave harmless oddities that the library warns of; lost data is not one.
void check(const Codec& codec, int status) {
    if (status == 0) return;
    const std::string_view cause = tj3GetErrorStr(codec.get());
    if (cause.find("remature end") != std::string_view::npos) throw Error("the file is cut short");
    if (tj3GetErrorCode(codec.get()) == TJERR_FATAL) {
        throw Error(fmt::format("damaged JPEG ({})", cause));
    }
}

}  // namespace

ByteImage decode_jpeg(std::string_view bytes) {
    const Codec codec = make_codec(TJINIT_DECOMPRESS);
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    tj3Set(codec.get(), TJPARAM_SCANLIMIT, most_progressive_scans);
    check(codec, tj3DecompressHeader(codec.get(), data, bytes.size()));
    const int width = tj3Get(codec.get(), TJPARAM_JPEGWIDTH);
    const int height = tj3Get(codec.get(), TJPARAM_JPEGHEIGHT);
    check_image_size(width, height, bytes.size() * most_pixels_per_byte);

    const int space = tj3Get(codec.get(), TJPARAM_COLORSPACE);
    const bool inks = space == TJCS_CMYK || space == TJCS_YCCK;
    ByteImage image(width, height);
    check(codec, tj3Decompress8(codec.get(), data, bytes.size(), &image.pixels[0].x, 0,
                                inks ? TJPF_CMYK : TJPF_RGBA));
    if (inks) {
        // Inks are stored inverted.
        for (Rgba8& p : image.pixels) p = Rgba8(glm::uvec3(p) * unsigned{p.w} / 255u, 255);
    }
    return image;
}

std::string encode_jpeg(const ByteImage& image, const ImageMetadata& metadata) {
    const Codec codec = make_codec(TJINIT_COMPRESS);
    tj3Set(codec.get(), TJPARAM_QUALITY, quality);
    tj3Set(codec.get(), TJPARAM_SUBSAMP, TJSAMP_444);
    unsigned char* data = nullptr;
    size_t size = 0;
    const int status =
        tj3Compress8(codec.get(), reinterpret_cast<const unsigned char*>(image.pixels.data()),
                     image.width, 0, image.height, TJPF_RGBA, &data, &size);
    const std::unique_ptr<void, decltype(&tj3Free)> owner(data, tj3Free);
    if (status != 0) throw Error(tj3GetErrorStr(codec.get()));

    std::string comments;
    for (const auto& [key, text] : metadata) {
        const size_t length = 2 + key.size() + 1 + text.size();
        if (length > 0xffff) throw Error(fmt::format("'{}' is too long for a JPEG comment", key));
        comments += fmt::format("\xff\xfe{}{}{}={}", static_cast<char>(length >> 8),
                                static_cast<char>(length), key, text);
    }
    // The JFIF segment must stay first.
    std::string file(reinterpret_cast<const char*>(data), size);
    return file.insert(4 + load<uint16_t>(&file[4], std::endian::big), comments);
}

ImageMetadata jpeg_metadata(std::string_view bytes) {
    ByteReader reader(bytes, std::endian::big);
    reader.take(2);
    ImageMetadata metadata;
    for (uint16_t marker = 0; (marker = reader.read<uint16_t>()) != scan_marker;) {
        const std::string_view segment = reader.take(reader.read<uint16_t>() - size_t{2});
        const size_t split = segment.find('=');
        if (marker == comment_marker && split != std::string_view::npos) {
            metadata.emplace(segment.substr(0, split), segment.substr(split + 1));
        }
    }
    return metadata;
}

}  // namespace triptych
