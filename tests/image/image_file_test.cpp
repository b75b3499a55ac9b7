#include "render/image/image_file.h"

#include <ImfRgbaFile.h>
#include <gmock/gmock.h>
#include <png.h>
#include <sys/resource.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#include <csignal>
#include <random>

#include "kernels/core/color.h"
#include "render/core/files.h"
#include "tests/support/test_files.h"

namespace triptych::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Rgba8 red(255, 0, 0, 255);
constexpr Rgba8 blue(0, 0, 255, 255);

class ImageFile : public testing::Test {
protected:
    fs::path path(const char* name) const { return folder.path() / name; }

    TemporaryFolder folder;
};

template <class Pixel>
Image<Pixel> noise(uint32_t width, uint32_t height) {
    std::mt19937 random(3);
    Image<Pixel> image(width, height);
    for (Pixel& pixel : image.pixels)
        pixel = Pixel(glm::uvec4{random(), random(), random(), random()});
    return image;
}

/// A picture of eight by eight whose rows all hold `row`.
std::string png_of(int color_type, int bit_depth, std::string row,
                   int interlace = PNG_INTERLACE_NONE) {
    std::string file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(
        png, &file,
        [](png_structp p, png_bytep data, size_t size) {
            static_cast<std::string*>(png_get_io_ptr(p))->append(data, data + size);
        },
        [](png_structp) {});
    png_set_IHDR(png, info, 8, 8, bit_depth, color_type, interlace, 0, 0);
    png_set_gAMA(png, info, 1.0);
    const std::array<png_color, 2> palette{{{255, 0, 0}, {0, 0, 255}}};
    const png_byte first_alpha = 7;
    if (color_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette.data(), 2);
        png_set_tRNS(png, info, &first_alpha, 1, nullptr);
    }
    row.resize(64);
    std::vector<png_bytep> rows(8, reinterpret_cast<png_bytep>(row.data()));
    png_set_rows(png, info, rows.data());
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
    png_destroy_write_struct(&png, &info);
    return file;
}

std::string tga_header(char type, char bits, char layout) {
    return "\0\0"s + type + std::string(9, '\0') + "\1\0\2\0"s + bits + layout;
}

TEST_F(ImageFile, PngKeepsEveryBitAcrossBands) {
    for (const auto& [width, height] : {std::pair(1, 1), {301, 517}}) {
        ByteImage image = noise<Rgba8>(width, height);
        write_image(path("a.png"), image);
        EXPECT_TRUE(read_byte_image(path("a.png")).pixels == image.pixels);
        for (Rgba8& pixel : image.pixels) pixel.w = 255;
        write_image(path("a.PNG"), image);
        EXPECT_TRUE(read_byte_image(path("a.PNG")).pixels == image.pixels);
    }
}

TEST_F(ImageFile, SixteenBitPngReadsAsPremultipliedLinear) {
    const WordImage image = noise<Rgba16>(200, 300);
    write_image(path("a.png"), image);
    const FloatImage linear = read_linear_image(path("a.png"));
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        const Vec4 unit = Vec4(image.pixels[i]) / 65535.0f;
        ASSERT_FLOAT_EQ(linear.pixels.at(i).y, srgb_to_linear(unit.y) * unit.w);
    }
}

TEST_F(ImageFile, EveryKindOfPngIsDecodedAsStored) {
    const auto first_two = [](const std::string& file) {
        const ByteImage image = decode_byte_image(file);
        return std::pair(image.at(0, 5), image.at(1, 5));
    };
    EXPECT_EQ(first_two(png_of(PNG_COLOR_TYPE_PALETTE, 1, "\x7f")),
              std::pair(Rgba8(255, 0, 0, 7), blue));
    EXPECT_EQ(first_two(png_of(PNG_COLOR_TYPE_GRAY, 4, "\x1f")),
              std::pair(Rgba8(17, 17, 17, 255), Rgba8(255)));
    EXPECT_EQ(first_two(png_of(PNG_COLOR_TYPE_GRAY_ALPHA, 16, "\x80\x80\x40\x40")),
              std::pair(Rgba8(128, 128, 128, 64), Rgba8(0)));
    EXPECT_EQ(first_two(png_of(PNG_COLOR_TYPE_RGB, 8, "\xff\0\0\0\0\xff"s, PNG_INTERLACE_ADAM7)),
              std::pair(red, blue));
}

TEST_F(ImageFile, ProgressiveJpegAndWebp) {
    const ByteImage image(16, 16, Rgba8(200, 100, 50, 255));
    tjhandle codec = tj3Init(TJINIT_COMPRESS);
    tj3Set(codec, TJPARAM_PROGRESSIVE, 1);
    tj3Set(codec, TJPARAM_QUALITY, 100);
    tj3Set(codec, TJPARAM_SUBSAMP, TJSAMP_420);
    unsigned char* data = nullptr;
    size_t size = 0;
    ASSERT_EQ(tj3Compress8(codec, &image.pixels[0].x, 16, 0, 16, TJPF_RGBA, &data, &size), 0);
    const Rgba8 decoded = decode_byte_image(std::string(data, data + size)).at(9, 9);
    EXPECT_LE(glm::distance(Vec4(decoded), Vec4(image.at(9, 9))), 2.0f);
    tj3Free(data);
    tj3Destroy(codec);

    size = WebPEncodeLosslessRGBA(&image.pixels[0].x, 16, 16, 64, &data);
    EXPECT_EQ(decode_byte_image(std::string(data, data + size)).pixels, image.pixels);
    EXPECT_THROW(decode_byte_image(std::string(data, data + size - 2)), Error);
    WebPFree(data);
}

TEST_F(ImageFile, TgaAndBmpInEitherRowOrder) {
    EXPECT_THAT(decode_byte_image(tga_header(2, 24, 0) + "\xff\0\0\0\0\xff"s).pixels,
                ElementsAre(red, blue));
    EXPECT_THAT(decode_byte_image(tga_header(2, 32, 0x20) + "\xff\0\0\0\0\0\xff\0"s).pixels,
                ElementsAre(blue, red));
    EXPECT_THAT(decode_byte_image(tga_header(10, 16, 0) + "\x81\0\x7c"s).pixels,
                ElementsAre(red, red));
    EXPECT_THAT(decode_byte_image(tga_header(11, 8, 0x20) + "\1\xff\0"s).pixels,
                ElementsAre(Rgba8(255), Rgba8(0, 0, 0, 255)));
    std::string mapped = tga_header(1, 8, 0x20) + "\xff\0\0\0\0\xff\1\0"s;
    mapped.replace(1, 7, "\1\1\0\0\2\0\x18"s);
    EXPECT_THAT(decode_byte_image(mapped).pixels, ElementsAre(red, blue));

    const std::string bmp = "BM" + std::string(8, '\0') +
                            "\x36\0\0\0\x28\0\0\0\1\0\0\0\2\0\0\0\1\0\x18\0"s +
                            std::string(24, '\0') + "\xff\0\0?\0\0\xff?"s;
    EXPECT_THAT(decode_byte_image(bmp).pixels, ElementsAre(red, blue));
}

TEST_F(ImageFile, RadianceKeepsASunBeyondHalfFloats) {
    const std::string head = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";
    const FloatImage flat =
        read_linear_image(folder.write("a.hdr", head + "+Y 2 +X 1\n\x80\x40\0\x81\x80\0\0\x95"s));
    EXPECT_THAT(flat.pixels, ElementsAre(Vec4(0x1p20f, 0, 0, 1), Vec4(1, 0.5f, 0, 1)));
    const FloatImage runs = read_linear_image(folder.write(
        "b.hdr", "#?RGBE\r\n\r\n-Y 1 +X 8\r\n\2\2\0\x08\x88\x80\x87\0\1\x40\x88\0\x88\x81"s));
    EXPECT_EQ(runs.at(0, 0), Vec4(1, 0, 0, 1));
    EXPECT_EQ(runs.at(7, 0), Vec4(1, 0.5f, 0, 1));
}

TEST_F(ImageFile, ExrWithAnyCompressionAndAnOffsetWindow) {
    const Imath::Box2i window({-3, 100}, {60, 139});
    std::vector<Imf::Rgba> pixels(64 * 40, Imf::Rgba(0.5f, 2.0f, 0.25f));
    std::fill_n(pixels.begin(), 64 * 8, Imf::Rgba(1.0f, 1.0f, 1.0f));
    for (const auto compression :
         {Imf::PIZ_COMPRESSION, Imf::DWAA_COMPRESSION, Imf::DWAB_COMPRESSION}) {
        {
            Imf::RgbaOutputFile file(path("a.exr").c_str(), Imath::Box2i({0, 0}, {9, 9}), window,
                                     Imf::WRITE_RGB, 1.0f, {0, 0}, 1.0f, Imf::INCREASING_Y,
                                     compression);
            file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, 64);
            file.writePixels(40);
        }
        const FloatImage image = read_linear_image(path("a.exr"));
        ASSERT_EQ(std::pair(image.width, image.height), std::pair(64u, 40u));
        EXPECT_LT(glm::distance(image.at(0, 0), Vec4(1.0f)), 0.02f);
        EXPECT_LT(glm::distance(image.at(63, 39), Vec4(0.5f, 2, 0.25f, 1)), 0.02f);
    }
}

TEST_F(ImageFile, FloatsAndLayersComeBackExactly) {
    FloatImage image = noise<Vec4>(33, 40);
    const FloatImage depth(33, 40, Vec4(1e-30f, 0, 0, 0));
    write_image(path("a.exr"), image, {.layers = {{"depth", "Z", &depth}}});
    EXPECT_TRUE(read_linear_image(path("a.exr")).pixels == image.pixels);
    EXPECT_TRUE(read_image_layer(path("a.exr"), "depth", "Z").pixels == depth.pixels);
    EXPECT_THAT([&] { read_image_layer(path("a.exr"), "normal", "XYZ"); },
                ThrowsMessage<Error>(HasSubstr("normal.X")));

    for (Vec4& pixel : image.pixels) pixel.w = 1.0f;
    write_image(path("a.pfm"), image);
    EXPECT_TRUE(read_linear_image(path("a.pfm")).pixels == image.pixels);
    EXPECT_THAT(
        read_linear_image(folder.write("b.pfm", "Pf\n1 2\n1.0\n\x3f\x80\0\0\x40\0\0\0"s)).pixels,
        ElementsAre(Vec4(2, 2, 2, 1), Vec4(1)));
}

TEST_F(ImageFile, MetadataComesBack) {
    const ImageExtras extras{{{"triptych:view", "{\"a\"=\"é❤\"}\nmore"}, {"Software", ""}}};
    write_image(path("a.png"), ByteImage(2, 2), extras);
    write_image(path("a.jpg"), ByteImage(2, 2), extras);
    write_image(path("a.exr"), FloatImage(2, 2), extras);
    for (const char* name : {"a.png", "a.jpg", "a.exr"}) {
        EXPECT_EQ(read_image_metadata(path(name)), extras.metadata) << name;
        EXPECT_EQ(read_byte_image(path(name)).width, 2);
    }
}

TEST_F(ImageFile, TruncatedFilesAreRefusedByName) {
    for (const char* name : {"a.png", "a.jpg", "a.exr", "a.pfm"}) {
        if (output_kind(name) == ImageKind::display) {
            write_image(path(name), noise<Rgba8>(40, 40));
        } else {
            write_image(path(name), noise<Vec4>(40, 40));
        }
        const std::string bytes(read_file(path(name)).view());
        for (size_t size = 0; size + 64 < bytes.size(); size += 1 + size / 8) {
            const fs::path file = folder.write(name, bytes.substr(0, size));
            EXPECT_THAT([&] { read_linear_image(file); }, ThrowsMessage<Error>(HasSubstr(name)))
                << size;
        }
    }
}

TEST_F(ImageFile, ImpossibleSizesAreRefused) {
    write_image(path("a.jpg"), ByteImage(8, 8));
    std::string jpeg(read_file(path("a.jpg")).view());
    jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, "\x40\0\x40\0"s);
    std::string tga = tga_header(10, 32, 0) + "\xff????";
    tga.replace(12, 4, "\xff\xff\xff\xff");
    for (const std::string& bytes : {jpeg, tga, "#?RADIANCE\n\n-Y 20000 +X 20000\n????"s,
                                     "PF\n9999999999 1\n-1\n????"s, "PF\n-1 1\n-1\n????"s}) {
        EXPECT_THAT([&] { decode_byte_image(bytes); }, ThrowsMessage<Error>(HasSubstr("claims")));
    }
}

TEST_F(ImageFile, AFailedWriteLeavesTheOldFileAndNothingElse) {
    const fs::path file = folder.write("a.png", "old");
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{1000, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    EXPECT_THROW(write_image(file, noise<Rgba8>(64, 64)), Error);
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_EQ(read_file(file).view(), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);

    EXPECT_THAT([&] { write_image(path("none/a.png"), ByteImage(1, 1)); },
                ThrowsMessage<Error>(HasSubstr("none/a.png")));
    EXPECT_THROW(output_kind("a.gif"), Error);
    fs::create_symlink(file, path("link.png"));
    write_file(path("link.png"), "new");
    EXPECT_EQ(read_file(file).view(), "new");
}

}  // namespace
}  // namespace triptych::test
