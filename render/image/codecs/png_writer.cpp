// libpng compresses on one thread. Here bands of rows are filtered and deflated independently, and
// joined into one zlib stream at byte boundaries.

#include <tbb/parallel_for.h>
#include <zlib.h>

#include <algorithm>

#include "render/image/codecs/codecs.h"

namespace triptych {
namespace {

using namespace std::string_literals;

constexpr size_t band_bytes = size_t{256} << 10;
constexpr uint8_t paeth_filter = 4;

struct Band {
    std::string chunk;
    uLong checksum = 0;
    size_t filtered_bytes = 0;
};

std::string big_endian(uint32_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
            static_cast<char>(value >> 8), static_cast<char>(value)};
}

std::string chunk(const char* type, const std::string& data) {
    const std::string body = type + data;
    const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
    return big_endian(data.size()) + body + big_endian(crc);
}

template <class Pixel>
void serialise_row(const Image<Pixel>& image, uint32_t y, int channels, uint8_t* to) {
    for (uint32_t x = 0; x < image.width; ++x) {
        const Pixel pixel = image.at(x, y);
        for (int c = 0; c < channels; ++c) {
            if constexpr (sizeof(Pixel) == 8) *to++ = pixel[c] >> 8;
            *to++ = pixel[c] & 0xff;
        }
    }
}

/// Both rows start with one pixel of zeros.
void filter_row(const std::vector<uint8_t>& row, const std::vector<uint8_t>& above,
                size_t pixel_bytes, uint8_t* __restrict to) {
    *to++ = paeth_filter;
    for (size_t i = 0, count = row.size() - pixel_bytes; i < count; ++i) {
        const int left = row[i];
        const int up = above[i + pixel_bytes];
        const int corner = above[i];
        const int to_left = std::abs(up - corner);
        const int to_up = std::abs(left - corner);
        const int to_corner = std::abs(left + up - 2 * corner);
        const int other = to_up <= to_corner ? up : corner;
        to[i] = row[i + pixel_bytes] - (to_left <= std::min(to_up, to_corner) ? left : other);
    }
}

std::string deflate_band(std::vector<uint8_t>& filtered, bool last) {
    z_stream stream{};
    // On filtered pictures, runs alone compress almost as well as a search for matches.
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) != Z_OK) {
        throw std::bad_alloc();
    }
    constexpr size_t flush_marker_bytes = 16;
    std::string packed(deflateBound(&stream, filtered.size()) + flush_marker_bytes, '\0');
    stream.next_in = filtered.data();
    stream.avail_in = filtered.size();
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = packed.size();
    deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

template <class Pixel>
Band encode_band(const Image<Pixel>& image, int channels, uint32_t first, uint32_t end) {
    const size_t pixel_bytes = channels * sizeof(typename Pixel::value_type);
    const size_t line_bytes = 1 + image.width * pixel_bytes;
    std::vector<uint8_t> row((image.width + 1) * pixel_bytes);
    std::vector<uint8_t> above(row.size());
    std::vector<uint8_t> filtered((end - first) * line_bytes);
    if (first > 0) serialise_row(image, first - 1, channels, &above[pixel_bytes]);
    for (uint32_t y = first; y < end; ++y) {
        serialise_row(image, y, channels, &row[pixel_bytes]);
        filter_row(row, above, pixel_bytes, &filtered[(y - first) * line_bytes]);
        row.swap(above);
    }
    const std::string zlib_header = first == 0 ? "\x78\x01" : "";
    return {chunk("IDAT", zlib_header + deflate_band(filtered, end == image.height)),
            adler32_z(1, filtered.data(), filtered.size()), filtered.size()};
}

}  // namespace

template <class Pixel>
std::string encode_png(const Image<Pixel>& image, const ImageMetadata& metadata) {
    using Component = Pixel::value_type;
    if (image.pixels.empty()) throw Error("the picture has no pixels");
    const bool opaque = std::ranges::all_of(
        image.pixels, [](Pixel p) { return p.w == std::numeric_limits<Component>::max(); });
    const uint32_t band_rows = divide_rounding_up(band_bytes, image.width * sizeof(Pixel));
    std::vector<Band> bands(divide_rounding_up(image.height, band_rows));
    tbb::parallel_for(size_t{0}, bands.size(), [&](size_t i) {
        const uint32_t first = i * band_rows;
        bands[i] =
            encode_band(image, opaque ? 3 : 4, first, std::min(first + band_rows, image.height));
    });

    const char bit_depth = 8 * sizeof(Component);
    const char colour_type = opaque ? 2 : 6;
    std::string file = "\x89PNG\r\n\x1a\n";
    file += chunk("IHDR", big_endian(image.width) + big_endian(image.height) + bit_depth +
                              colour_type + "\0\0\0"s);
    file += chunk("sRGB", "\0"s);
    for (const auto& [key, text] : metadata) {
        file += chunk("iTXt", std::string(key).append(5, '\0').append(text));
    }
    uLong checksum = 1;
    for (const Band& band : bands) {
        file += band.chunk;
        checksum = adler32_combine(checksum, band.checksum, band.filtered_bytes);
    }
    file += chunk("IDAT", big_endian(checksum));
    file += chunk("IEND", "");
    return file;
}

template std::string encode_png(const ByteImage&, const ImageMetadata&);
template std::string encode_png(const WordImage&, const ImageMetadata&);

}  // namespace triptych
