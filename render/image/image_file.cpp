#include "render/image/image_file.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "kernels/core/color.h"
#include "render/core/files.h"
#include "render/image/codecs/codecs.h"

namespace triptych {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

enum class Format { png, jpeg, webp, bmp, tga, radiance, pfm, exr };

/// Extensions are often wrong, so they are not consulted.
Format format_of(std::string_view bytes) {
    if (bytes.empty()) throw Error("the file is empty");
    if (bytes.starts_with("\x89PNG")) return Format::png;
    if (bytes.starts_with("\xff\xd8")) return Format::jpeg;
    if (bytes.starts_with("RIFF")) return Format::webp;
    if (bytes.starts_with("BM")) return Format::bmp;
    if (bytes.starts_with("#?")) return Format::radiance;
    if (bytes.starts_with("PF") || bytes.starts_with("Pf")) return Format::pfm;
    if (bytes.starts_with("v/1\x01")) return Format::exr;
    if (bytes.starts_with("\xabKTX")) throw Error("KTX2 images are not supported");
    if (bytes.starts_with("DDS ")) throw Error("DDS images are not supported");
    if (bytes.starts_with("II*\0"sv) || bytes.starts_with("MM\0*"sv)) {
        throw Error("TIFF images are not supported");
    }
    if (looks_like_tga(bytes)) return Format::tga;
    throw Error("not a PNG, JPEG, WebP, TGA, BMP, HDR, EXR or PFM image");
}

template <class To, class From, class Convert>
Image<To> converted(const Image<From>& source, const Convert& convert) {
    Image<To> result(source.width, source.height);
    tbb::parallel_for(0u, source.height, [&](uint32_t y) {
        for (uint32_t x = 0; x < source.width; ++x) result.at(x, y) = convert(source.at(x, y));
    });
    return result;
}

template <class Pixel>
FloatImage linear_from_srgb(const Image<Pixel>& source) {
    constexpr size_t top = std::numeric_limits<typename Pixel::value_type>::max();
    std::vector<float> linear(top + 1);
    for (size_t i = 0; i <= top; ++i) linear[i] = srgb_to_linear(static_cast<float>(i) / top);
    return converted<Vec4>(source, [&](Pixel p) {
        return Vec4(linear[p.x], linear[p.y], linear[p.z], 1.0f) * (static_cast<float>(p.w) / top);
    });
}

ByteImage srgb_from_linear(const FloatImage& source) {
    return converted<Rgba8>(source, [](Vec4 p) {
        if (!is_finite(Vec3(p)) || !std::isfinite(p.w)) return Rgba8(0, 0, 0, 255);
        const auto encode = [&](float x) {
            return to_unorm8(linear_to_srgb(p.w > 0.0f ? x / p.w : x));
        };
        return Rgba8(encode(p.x), encode(p.y), encode(p.z), to_unorm8(p.w));
    });
}

FloatImage decode_linear_image(std::string_view bytes) {
    switch (format_of(bytes)) {
        case Format::radiance: return decode_radiance(bytes);
        case Format::pfm: return decode_pfm(bytes);
        case Format::exr: return decode_exr(bytes);
        case Format::png: return linear_from_srgb(decode_png<Rgba16>(bytes));
        default: return linear_from_srgb(decode_byte_image(bytes));
    }
}

template <class Encode>
void write_encoded(const fs::path& file, const Encode& encode) {
    write_file(file, naming_file(file, [&] { return encode(extension_of(file)); }));
}

}  // namespace

uint64_t count_not_finite(const FloatImage& image) {
    return std::ranges::count_if(image.pixels, [](Vec4 pixel) { return !is_finite(Vec3(pixel)); });
}

ByteImage decode_byte_image(std::string_view bytes, uint64_t* not_finite) {
    switch (format_of(bytes)) {
        case Format::png: return decode_png<Rgba8>(bytes);
        case Format::jpeg: return decode_jpeg(bytes);
        case Format::webp: return decode_webp(bytes);
        case Format::bmp: return decode_bmp(bytes);
        case Format::tga: return decode_tga(bytes);
        default: break;
    }
    const FloatImage linear = decode_linear_image(bytes);
    if (not_finite) *not_finite = count_not_finite(linear);
    return srgb_from_linear(linear);
}

FloatImage read_linear_image(const fs::path& file) {
    return naming_file(file, [&] { return decode_linear_image(read_file(file).view()); });
}

ByteImage read_byte_image(const fs::path& file) {
    return naming_file(file, [&] { return decode_byte_image(read_file(file).view()); });
}

FloatImage read_image_layer(const fs::path& file, const std::string& name,
                            const std::string& channels) {
    return naming_file(file, [&] {
        const Bytes bytes = read_file(file);
        if (format_of(bytes.view()) != Format::exr) throw Error("only an EXR has layers");
        return decode_exr_layer(bytes.view(), name, channels);
    });
}

ImageMetadata read_image_metadata(const fs::path& file) {
    return naming_file(file, [&] {
        const Bytes bytes = read_file(file);
        switch (format_of(bytes.view())) {
            case Format::png: return png_metadata(bytes.view());
            case Format::jpeg: return jpeg_metadata(bytes.view());
            case Format::exr: return exr_metadata(bytes.view());
            default: return ImageMetadata();
        }
    });
}

ImageKind output_kind(const fs::path& file) {
    return naming_file(file, [extension = extension_of(file)] {
        if (extension == ".exr" || extension == ".pfm") return ImageKind::linear;
        if (extension == ".png" || extension == ".jpg" || extension == ".jpeg") {
            return ImageKind::display;
        }
        throw Error("a picture's name must end in .png, .jpg, .exr or .pfm");
    });
}

void write_image(const fs::path& file, const FloatImage& image, const ImageExtras& extras) {
    write_encoded(file, [&](const std::string& extension) {
        if (extension == ".exr") return encode_exr(image, extras);
        if (extension == ".pfm") return encode_pfm(image);
        throw Error("linear values need an .exr or .pfm file");
    });
}

void write_image(const fs::path& file, const ByteImage& image, const ImageExtras& extras) {
    write_encoded(file, [&](const std::string& extension) {
        if (extension == ".png") return encode_png(image, extras.metadata);
        if (extension == ".jpg" || extension == ".jpeg") return encode_jpeg(image, extras.metadata);
        throw Error("display values need a .png or .jpg file");
    });
}

void write_image(const fs::path& file, const WordImage& image, const ImageExtras& extras) {
    write_encoded(file, [&](const std::string& extension) {
        if (extension == ".png") return encode_png(image, extras.metadata);
        throw Error("16-bit values need a .png file");
    });
}

}  // namespace triptych
