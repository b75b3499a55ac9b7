// TGA and BMP, which share their pixel layouts.

#include <span>

#include "render/core/byte_reader.h"
#include "render/image/codecs/codecs.h"

namespace triptych {
namespace {

constexpr size_t tga_header_bytes = 18;
constexpr uint8_t tga_mapped = 1;
constexpr uint8_t tga_grey = 3;
constexpr uint8_t tga_run_length = 8;
constexpr uint64_t tga_most_pixels_per_byte = 64;

/// From 5-5-5, BGR or BGRA.
Rgba8 read_color(ByteReader& reader, unsigned bits) {
    if (bits == 15 || bits == 16) {
        const unsigned packed = reader.read<uint16_t>();
        return {(glm::uvec3(packed >> 10, packed >> 5, packed) & 31u) * 255u / 31u, 255};
    }
    if (bits != 24 && bits != 32) throw Error(fmt::format("unsupported {}-bit colours", bits));
    const std::string_view bgra = reader.take(bits / 8);
    return {bgra[2], bgra[1], bgra[0], bits == 32 ? bgra[3] : '\xff'};
}

std::vector<Rgba8> read_palette(ByteReader& reader, size_t count, unsigned bits) {
    std::vector<Rgba8> palette(count);
    for (Rgba8& color : palette) color = read_color(reader, bits);
    return palette;
}

Rgba8 look_up(std::span<const Rgba8> palette, size_t index) {
    if (index >= palette.size()) throw Error("a pixel is outside the palette");
    return palette[index];
}

/// Many writers fill an unused fourth byte with zero.
void ignore_unused_alpha(ByteImage& image) {
    if (std::ranges::any_of(image.pixels, [](Rgba8 p) { return p.w != 0; })) return;
    for (Rgba8& pixel : image.pixels) pixel.w = 255;
}

}  // namespace

bool looks_like_tga(std::string_view bytes) {
    if (bytes.size() < tga_header_bytes || (bytes[1] != 0 && bytes[1] != 1)) return false;
    const int kind = bytes[2] & ~tga_run_length;
    const char bits = bytes[16];
    return kind >= tga_mapped && kind <= tga_grey &&
           (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32);
}

ByteImage decode_tga(std::string_view bytes) {
    ByteReader reader(bytes);
    const auto id_bytes = reader.read<uint8_t>();
    const bool has_palette = reader.read<uint8_t>() != 0;
    const auto type = reader.read<uint8_t>();
    const auto palette_start = reader.read<uint16_t>();
    const auto palette_count = reader.read<uint16_t>();
    const auto palette_bits = reader.read<uint8_t>();
    reader.take(4);
    const uint32_t width = reader.read<uint16_t>();
    const uint32_t height = reader.read<uint16_t>();
    const auto bits = reader.read<uint8_t>();
    const auto layout = reader.read<uint8_t>();
    reader.take(id_bytes);
    const auto palette = read_palette(reader, has_palette ? palette_count : 0, palette_bits);
    check_image_size(width, height, reader.rest().size() * tga_most_pixels_per_byte);

    const int kind = type & ~tga_run_length;
    const auto read_pixel = [&]() -> Rgba8 {
        if (kind == tga_mapped) {
            const size_t index = bits == 8 ? reader.read<uint8_t>() : reader.read<uint16_t>();
            return look_up(palette, index - palette_start);
        }
        if (kind != tga_grey) return read_color(reader, bits);
        const auto grey = reader.read<uint8_t>();
        return {grey, grey, grey, bits == 16 ? reader.read<uint8_t>() : 255};
    };

    const bool from_right = (layout & 0x10) != 0;
    const bool from_top = (layout & 0x20) != 0;
    ByteImage image(width, height);
    Rgba8 pixel(0);
    size_t left_in_packet = (type & tga_run_length) != 0 ? 0 : image.pixels.size();
    bool repeats = false;
    for (uint32_t y = 0; y < height; ++y) {
        for (uint32_t x = 0; x < width; ++x, --left_in_packet) {
            const bool starts_packet = left_in_packet == 0;
            if (starts_packet) {
                const auto packet = reader.read<uint8_t>();
                left_in_packet = (packet & 0x7f) + 1;
                repeats = packet >= 0x80;
            }
            if (starts_packet || !repeats) pixel = read_pixel();
            image.at(from_right ? width - 1 - x : x, from_top ? y : height - 1 - y) = pixel;
        }
    }
    ignore_unused_alpha(image);
    return image;
}

ByteImage decode_bmp(std::string_view bytes) {
    ByteReader header(bytes);
    header.take(10);
    const auto pixels_offset = header.read<uint32_t>();
    ByteReader info(header.take(header.read<uint32_t>() - size_t{4}));
    const int64_t width = info.read<int32_t>();
    const int64_t signed_height = info.read<int32_t>();
    const int64_t height = std::abs(signed_height);
    info.take(2);
    const unsigned bits = info.read<uint16_t>();
    const auto compression = info.read<uint32_t>();
    info.take(12);
    const auto palette_count = info.read<uint32_t>();
    constexpr uint32_t bit_fields = 3;
    if (bits == 0 || (compression != 0 && !(compression == bit_fields && bits == 32))) {
        throw Error("compressed BMP images are not supported");
    }
    check_image_size(width, height, bytes.size() * 8 / bits);

    std::vector<Rgba8> palette;
    if (bits <= 8) {
        const uint32_t most = 1u << bits;
        palette = read_palette(header, palette_count ? std::min(palette_count, most) : most, 32);
    }
    ByteReader rows(bytes);
    rows.take(pixels_offset);
    ByteImage image(width, height);
    for (int64_t y = 0; y < height; ++y) {
        ByteReader row(rows.take((width * bits + 31) / 32 * 4));
        Rgba8* to = &image.at(0, signed_height < 0 ? y : height - 1 - y);
        for (size_t x = 0; x < image.width; ++x) {
            if (bits > 8) {
                to[x] = read_color(row, bits);
                continue;
            }
            const unsigned byte = static_cast<uint8_t>(row.rest()[x * bits / 8]);
            to[x] = look_up(palette, (byte << (x * bits % 8) & 0xff) >> (8 - bits));
        }
    }
    ignore_unused_alpha(image);
    return image;
}

}  // namespace triptych
