// Radiance HDR and PFM.

#include <span>
#include <sstream>

#include "render/core/byte_reader.h"
#include "render/image/codecs/codecs.h"

namespace triptych {
namespace {

constexpr uint64_t radiance_most_pixels_per_byte = 16;

std::istringstream words_of(std::string_view text) {
    std::istringstream words{std::string(text)};
    words.imbue(std::locale::classic());
    return words;
}

void read_rgbe_row(ByteReader& reader, std::span<Rgba8> row) {
    const std::string_view start = reader.rest().substr(0, 4);
    const bool run_length = row.size() >= 8 && start.size() == 4 && start.starts_with("\2\2") &&
                            load<uint16_t>(&start[2], std::endian::big) == row.size();
    if (!run_length) {
        std::memcpy(row.data(), reader.take(row.size_bytes()).data(), row.size_bytes());
        return;
    }
    reader.take(4);
    for (int channel = 0; channel < 4; ++channel) {
        for (size_t x = 0; x < row.size();) {
            const auto code = reader.read<uint8_t>();
            const bool repeats = code > 128;
            const size_t count = repeats ? code - 128 : code;
            if (count == 0 || count > row.size() - x) throw Error("damaged run of pixels");
            const std::string_view values = reader.take(repeats ? 1 : count);
            for (size_t i = 0; i < count; ++i) row[x++][channel] = values[repeats ? 0 : i];
        }
    }
}

}  // namespace

FloatImage decode_radiance(std::string_view bytes) {
    ByteReader reader(bytes);
    for (std::string_view line; line = reader.take_until('\n'), !line.empty() && line != "\r";) {
        if (line.starts_with("FORMAT=32-bit_rle_xyze")) throw Error("XYZ colour is not supported");
    }
    std::string rows;
    std::string columns;
    int64_t width = 0;
    int64_t height = 0;
    words_of(reader.take_until('\n')) >> rows >> height >> columns >> width;
    if ((rows != "-Y" && rows != "+Y") || (columns != "+X" && columns != "-X")) {
        throw Error("the resolution line is damaged, or describes a rotated picture");
    }
    check_image_size(width, height, reader.rest().size() * radiance_most_pixels_per_byte);

    std::array<float, 256> scales{};
    for (int exponent = 1; exponent < 256; ++exponent) {
        scales[exponent] = std::ldexp(1.0f, exponent - 136);
    }
    FloatImage image(width, height);
    std::vector<Rgba8> row(width);
    for (int64_t y = 0; y < height; ++y) {
        read_rgbe_row(reader, row);
        if (columns == "-X") std::ranges::reverse(row);
        std::ranges::transform(row, &image.at(0, rows == "-Y" ? y : height - 1 - y),
                               [&](Rgba8 p) { return Vec4(Vec3(p) * scales[p.w], 1.0f); });
    }
    return image;
}

FloatImage decode_pfm(std::string_view bytes) {
    constexpr size_t longest_header = 256;
    std::istringstream header = words_of(bytes.substr(0, longest_header));
    std::string magic;
    int64_t width = 0;
    int64_t height = 0;
    float scale = 0.0f;
    header >> magic >> width >> height >> scale;
    if (header.get() == '\r' && header.peek() == '\n') header.get();
    if (!header || scale == 0.0f) throw Error("damaged PFM header");

    const bool grey = magic == "Pf";
    ByteReader reader(bytes.substr(header.tellg()),
                      scale < 0.0f ? std::endian::little : std::endian::big);
    check_image_size(width, height, reader.rest().size() / (grey ? 4 : 12));
    FloatImage image(width, height, Vec4(1.0f));
    for (uint32_t y = image.height; y-- > 0;) {
        for (uint32_t x = 0; x < image.width; ++x) {
            Vec4& pixel = image.at(x, y);
            for (int c = 0; c < 3; ++c) pixel[c] = grey && c > 0 ? pixel.x : reader.read<float>();
        }
    }
    return image;
}

std::string encode_pfm(const FloatImage& image) {
    std::string file = fmt::format("PF\n{} {}\n{}\n", image.width, image.height,
                                   std::endian::native == std::endian::little ? "-1.0" : "1.0");
    file.reserve(file.size() + image.pixels.size() * sizeof(Vec3));
    for (uint32_t y = image.height; y-- > 0;) {
        for (uint32_t x = 0; x < image.width; ++x) {
            file.append(reinterpret_cast<const char*>(&image.at(x, y)), sizeof(Vec3));
        }
    }
    return file;
}

}  // namespace triptych
