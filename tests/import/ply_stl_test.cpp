#include <bit>

#include "tests/import/import_test.h"

namespace triptych::test {
namespace {

using Ply = ImportTest;
using Stl = ImportTest;

const std::vector<Triangle> unit_triangle{{DVec3(0, 0, 0), DVec3(1, 0, 0), DVec3(0, 1, 0)}};
const std::string xyz = "property float x\nproperty float y\nproperty float z\n";
const std::string rgb = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
const std::string index_list = "property list uchar int vertex_indices\n";
const std::string square_vertices = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n";

std::string header(const std::string& format, const std::string& elements) {
    return "ply\nformat " + format + " 1.0\n" + elements + "end_header\n";
}

const std::string triangle_elements = "element vertex 3\n" + xyz + "element face 1\n" + index_list;
const std::string text_ply = header("ascii", triangle_elements) + "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";

template <class T>
std::string big_endian(const std::vector<T>& values) {
    std::string bytes = raw(values);
    for (auto at = bytes.begin(); at != bytes.end(); at += sizeof(T))
        std::reverse(at, at + sizeof(T));
    return bytes;
}

TEST_F(Ply, SavedTextFormsGiveTheCleanResult) {
    for (const std::string& text :
         {text_ply, "\xef\xbb\xbf" + text_ply, replaced(text_ply, "\n", "\r\n"),
          replaced(text_ply, "\n", "\r"), replaced(text_ply, " ", "\t"),
          replaced(text_ply, "\n", " \n\n"), replaced(text_ply, "0\n1 0", "0 1 0"),
          replaced(text_ply, "3 0 1 2", "3\n0 1 2"),
          replaced(replaced(text_ply, "ply", "PLY"), "float x", "FLOAT32 X"),
          replaced(text_ply, "1.0\n", "1.0\ncomment from C:\\scans\\\n")}) {
        const LoadedScene loaded = load("A.PLY", text);
        EXPECT_EQ(triangles_of(*loaded.scene), unit_triangle) << text;
        EXPECT_THAT(loaded.report.warnings, IsEmpty()) << text;
    }
}

TEST_F(Ply, ExactlyOneLineEndingPrecedesBinaryData) {
    const float starts_with_feed = std::bit_cast<float>(0x3f80000a);
    const std::string data =
        raw<float>({starts_with_feed, 0, 0, 2, 0, 0, 2, 1, 0}) + "\3" + raw<int>({0, 1, 2});
    for (const char* ending : {"\n", "\r\n", "\r"}) {
        const std::string head =
            replaced(header("binary_little_endian", triangle_elements), "\n", ending);
        EXPECT_EQ(load("a.ply", head + data).report.lower.x, starts_with_feed);
    }
}

TEST_F(Ply, BigEndianDoublesAndUnknownProperties) {
    const std::string elements =
        "element camera 1\nproperty list uchar short history\nelement vertex 3\nproperty uchar "
        "flags\n" +
        replaced(xyz, "float", "double") + "element face 2\n" + index_list +
        "property short quality\n";
    const auto vertex = [](double x, double y) {
        return "?" + big_endian<double>({7e6 + x, y, 0});
    };
    const LoadedScene loaded =
        load("a.ply", header("binary_big_endian", elements) + "\2abcd" + vertex(0.001, 0) +
                          vertex(1, 0) + vertex(1, 1) + "\2" + big_endian<int>({0, 1}) + "??\3" +
                          big_endian<int>({0, 1, 2}) + "??");
    EXPECT_EQ(loaded.report.triangles, 1);
    EXPECT_THAT(loaded.report.lower, is_near(DVec3(7000000.001, 0, 0)));
    EXPECT_THAT(loaded.report.notes,
                AllOf(Contains(HasSubstr("'flags'")), Contains(HasSubstr("'camera'"))));
}

TEST_F(Ply, WithoutFacesItIsPointsWhoseByteColoursAreSrgb) {
    const LoadedScene loaded = load("a.ply", header("ascii", "element vertex 3\n" + xyz + rgb +
                                                                 "element face 0\n" + index_list) +
                                                 "0 0 0 255 128 0\nnan 0 0 1 1 1\n1 1 1 0 0 0\n");
    EXPECT_EQ(first_mesh(loaded).topology, Topology::points);
    EXPECT_THAT(first_mesh(loaded).colors,
                ElementsAre(Rgba16(65535, 14146, 0, 65535), Rgba16(0, 0, 0, 65535)));
    EXPECT_THAT(loaded.report.warnings, ElementsAre(HasSubstr("dropped: 1")));
}

TEST_F(Ply, FaceColoursStayOnTheirFaces) {
    const LoadedScene loaded =
        load("a.ply",
             header("ascii", "element vertex 4\n" + xyz + "element face 2\n" + index_list + rgb) +
                 square_vertices + "3 0 1 2 255 0 0\n3 1 3 2 0 0 255\n");
    const Mesh& mesh = first_mesh(loaded);
    for (size_t i = 0; i < 6; ++i) {
        EXPECT_EQ(mesh.colors.at(mesh.indices.at(i)),
                  i < 3 ? Rgba16(65535, 0, 0, 65535) : Rgba16(0, 0, 65535, 65535));
    }
}

TEST_F(Ply, StripsKeepTheirWindingAndRestart) {
    const LoadedScene loaded =
        load("a.ply",
             header("ascii", "element vertex 4\n" + xyz +
                                 "element tristrips 1\nproperty list int int vertex_indices\n") +
                 square_vertices + "8 0 1 2 3 -1 0 1 3\n");
    EXPECT_EQ(loaded.report.triangles, 3);
    for (const auto& [a, b, c] : triangles_of(*loaded.scene))
        EXPECT_EQ(glm::cross(b - a, c - a).z, 1.0);
}

TEST_F(Ply, TextureFilesAndCornerCoordinates) {
    write_picture("my map.png", {Rgba8(255)});
    const LoadedScene loaded =
        load("a.ply", header("ascii", "comment TextureFile my map.png\n" + triangle_elements +
                                          "property list uchar float texcoord\n") +
                          "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 1 0 0 0.25\n");
    EXPECT_EQ(loaded.scene->textures.size(), 1);
    EXPECT_THAT(first_mesh(loaded).uvs[0], ElementsAre(Vec2(0, 1), Vec2(1, 1), Vec2(0, 0.75f)));
}

TEST_F(Ply, ManyMixedPolygonsReadAlikeInTextAndBinary) {
    constexpr int count = 40'000;
    const std::string elements = fmt::format("element vertex {}\n{}element face {}\n{}",
                                             2 * count + 2, xyz, count, index_list);
    std::string text = header("ascii", elements);
    std::string binary = header("binary_little_endian", elements);
    for (int i = 0; i <= count; ++i) {
        text += fmt::format("{0} 0 0\n{0} 1 0\n", i);
        binary += raw<float>({1.0f * i, 0, 0, 1.0f * i, 1, 0});
    }
    for (int i = 0; i < count; ++i) {
        const int size = 3 + i % 2;
        text += fmt::format("{} {} {} {} {}\n", size, 2 * i, 2 * i + 2, 2 * i + 3,
                            size == 4 ? std::to_string(2 * i + 1) : "");
        binary += static_cast<char>(size) +
                  raw<int>({2 * i, 2 * i + 2, 2 * i + 3, 2 * i + 1}).substr(0, 4 * size);
    }
    const LoadedScene loaded = load("a.ply", text);
    EXPECT_EQ(area_of(*loaded.scene), 0.75 * count);
    EXPECT_TRUE(triangles_of(*loaded.scene) == triangles_of(*load("b.ply", binary).scene));
}

TEST_F(Ply, FaultsAreNamed) {
    EXPECT_THAT(refusal("a.ply", replaced(text_ply, "0 1 2", "0 1 3")),
                HasSubstr("index 3 is out of range"));
    EXPECT_THAT(refusal("a.ply", replaced(text_ply, "0 1 2", "0 1 -1")),
                HasSubstr("index -1 is out of range"));
    EXPECT_THAT(refusal("a.ply", replaced(text_ply, "vertex 3", "vertex 900000000")),
                HasSubstr("cannot hold 900000000"));
    EXPECT_THAT(refusal("a.ply", replaced(text_ply, "vertex 3", "vertex -3")),
                HasSubstr("the count -3"));
    EXPECT_THAT(refusal("a.ply", replaced(text_ply, "3 0 1 2", "4000000000 0 1 2")),
                HasSubstr("cut short"));
    EXPECT_THAT(refusal("a.ply", replaced(text_ply, "end_header", "")),
                HasSubstr("header has no end"));
    EXPECT_THAT(refusal("a.ply", replaced(text_ply, "float x", "float w")),
                HasSubstr("no x, y and z"));
    EXPECT_THAT(refusal("a.ply", replaced(text_ply, "element face", "element\u00a0face")),
                HasSubstr("no-break space"));
}

const std::string text_stl =
    "solid part\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
    "endloop\nendfacet\nendsolid part\n";

std::string binary_stl(std::string title, uint32_t count = 1, uint16_t attribute = 0) {
    title.resize(80, ' ');
    return title + raw<uint32_t>({count}) + raw<float>({0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0}) +
           raw<uint16_t>({attribute});
}

TEST_F(Stl, SizeThenStructureDecideTheKind) {
    std::string upper = text_stl;
    std::ranges::transform(upper, upper.begin(), [](char c) { return std::toupper(c); });
    for (const std::string& bytes :
         {binary_stl("made by a slicer"), binary_stl("solid part facet normal"),
          binary_stl("solid", 0), binary_stl("solid") + "\r\n", text_stl, upper,
          "\xef\xbb\xbf  " + replaced(text_stl, "\n", "\r\n\t"), replaced(text_stl, "\n", " "),
          replaced(text_stl, "part", "facet vertex of a solid"),
          replaced(text_stl, "normal 0 0 1", "normal -1.#IND -nan 0"),
          replaced(text_stl, "1 0 0", "1,000e+000 0 0"), "solid empty\nendsolid\n" + text_stl}) {
        const LoadedScene loaded = load("A.STL", bytes);
        EXPECT_EQ(triangles_of(*loaded.scene), unit_triangle) << bytes;
        EXPECT_THAT(first_mesh(loaded).normals, IsEmpty());
    }
    EXPECT_EQ(load("a.stl", text_stl + text_stl).report.triangles, 2);
}

TEST_F(Stl, ZIsUp) {
    EXPECT_EQ(load("a.stl", text_stl).scene->up, UpAxis::z);
    EXPECT_EQ(load("a.ply", text_ply).scene->up, UpAxis::y);
}

TEST_F(Stl, BothColourConventionsAreRead) {
    const Rgba16 red(65535, 0, 0, 65535);
    EXPECT_EQ(first_mesh(load("a.stl", binary_stl("", 1, 0x8000 | 31 << 10))).colors.at(0), red);
    EXPECT_EQ(first_mesh(load("a.stl", binary_stl("COLOR=abcd", 1, 31))).colors.at(0), red);
    EXPECT_THAT(first_mesh(load("a.stl", binary_stl("", 1, 0x2020))).colors, IsEmpty());
}

TEST_F(Stl, ALongSurveyKeepsEveryFacetAndItsPrecision) {
    constexpr int count = 25'000;
    std::string text = "solid\n";
    for (int i = 0; i < count; ++i) {
        text += fmt::format(
            "facet normal 0 0 1\nouter loop\nvertex {0} 0 0\nvertex {1} 0 0\nvertex {0} 1 "
            "0\nendloop\nendfacet\n",
            7e6 + i / 1024.0, 7e6 + (i + 1) / 1024.0);
    }
    EXPECT_EQ(area_of(*load("a.stl", text + "endsolid\n").scene), count / 2048.0);
}

TEST_F(Stl, FaultsAreNamed) {
    EXPECT_THAT(refusal("a.stl", binary_stl("solid", 4'000'000'000)),
                HasSubstr("claims 4000000000 triangles and holds 1"));
    EXPECT_THAT(refusal("a.stl", replaced(text_stl, "endsolid part\n", "")),
                HasSubstr("cut short"));
    EXPECT_THAT(refusal("a.stl", replaced(text_stl, "vertex 0 1 0\n", "")),
                HasSubstr("three vertices"));
    std::string wide = "\xff\xfe";
    for (const char letter : text_stl) wide += {letter, '\0'};
    EXPECT_THAT(refusal("a.stl", wide), HasSubstr("UTF-16"));
}

}  // namespace
}  // namespace triptych::test
