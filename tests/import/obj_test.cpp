#include <tbb/task_arena.h>

#include <locale>
#include <random>

#include "tests/import/import_test.h"

namespace triptych::test {
namespace {

using Obj = ImportTest;

const std::string square = "v 0 0 0\nv 1.5 0 0\nv 1.5 2 0\nv 0 2 0\nf 1 2 3 4\n";
const std::string cube_vertices =
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n";
const std::string cube_faces = "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

/// How many corners have a normal that is not their triangle's.
size_t smoothed_corners(const Mesh& mesh) {
    size_t count = 0;
    for (size_t i = 0; i < mesh.indices.size() && !mesh.normals.empty(); ++i) {
        const auto at = [&](size_t k) { return mesh.positions[mesh.indices[i / 3 * 3 + k]]; };
        const Vec3 flat = glm::normalize(glm::cross(at(1) - at(0), at(2) - at(0)));
        count += glm::dot(flat, mesh.normals[mesh.indices[i]]) < 0.9999f;
    }
    return count;
}

std::string polygon_file(const std::vector<Vec2>& outline) {
    std::string text;
    for (const Vec2 p : outline) text += fmt::format("v {} {} 0\n", p.x, p.y);
    text += "f";
    for (size_t i = 1; i <= outline.size(); ++i) text += fmt::format(" {}", i);
    return text + "\n";
}

TEST_F(Obj, SavedFormsGiveTheCleanResult) {
    const std::vector<Triangle> clean = triangles_of(*load("clean.obj", square).scene);
    ASSERT_EQ(clean.size(), 2);
    for (const std::string& text :
         {"\xef\xbb\xbf" + square, replaced(square, "\n", "\r\n"), replaced(square, "\n", "\r"),
          replaced(square, "\n", "\r\r\n"), replaced(square, " ", "\t"),
          replaced(square, " ", "   "), replaced(square, "\n", " # note\n"),
          replaced(square, "\n", "# note\n"), replaced(square, "\n", " \n\n  "),
          replaced(replaced(square, "v", "V"), "f", "F"), replaced(square, "1.5", "+15E-001"),
          replaced(square, " 2 ", " \\\n2 "), replaced(square, " 3", "\\ \r\n 3"),
          "# C:\\models\\\n" + square, square + "\x1a", square.substr(0, square.size() - 1),
          replaced(square, "0\n", "0 1.0\n")}) {
        const LoadedScene loaded = load("SAVED.OBJ", text);
        EXPECT_EQ(triangles_of(*loaded.scene), clean) << text;
        EXPECT_THAT(loaded.report.warnings, IsEmpty()) << text;
    }
}

TEST_F(Obj, Utf16IsRefusedByName) {
    std::string wide;
    for (const char letter : square) wide += {letter, '\0'};
    EXPECT_THAT(refusal("a.obj", "\xff\xfe" + wide), HasSubstr("UTF-16"));
    EXPECT_THAT(refusal("b.obj", wide), HasSubstr("UTF-16"));
}

TEST_F(Obj, DecimalCommasAreReadAndReported) {
    const LoadedScene loaded = load("a.obj", replaced(square, ".", ","));
    EXPECT_EQ(loaded.report.upper, DVec3(1.5, 2, 0));
    EXPECT_THAT(loaded.report.warnings, ElementsAre(HasSubstr("decimal points")));
    EXPECT_THAT(refusal("b.obj", "v 1, 2, 3\n" + square),
                HasSubstr("line 1: expected a number, found '1,'"));
}

TEST_F(Obj, TheLocaleIsIgnored) {
    struct Comma : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
    };
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
    const DVec3 upper = load("a.obj", square).report.upper;
    write_image(folder.path() / "a.pfm", FloatImage(1, 1, Vec4(0.5f)));
    const float value = read_linear_image(folder.path() / "a.pfm").at(0, 0).x;
    std::locale::global(before);
    EXPECT_EQ(upper, DVec3(1.5, 2, 0));
    EXPECT_EQ(value, 0.5f);
}

TEST_F(Obj, NegativeIndicesCountFromTheirLine) {
    // Long enough to be parsed in several pieces, with materials that carry over between them.
    constexpr int count = 30'000;
    std::string text;
    for (int i = 0; i < count; ++i) {
        if (i % 20'000 == 0) text += fmt::format("usemtl m{}\n", i);
        text +=
            fmt::format("v {0} 0 0\nv {0} 1 0\nv {0} 0 1\nvt {0} 0\nf -3/-1 \\\n-2/-1 -1/-1\n", i);
    }
    const LoadedScene loaded = load("a.obj", text);
    const std::vector<Triangle> triangles = triangles_of(*loaded.scene);
    ASSERT_EQ(triangles.size(), count);
    for (int i = 0; i < count; ++i) {
        ASSERT_EQ(triangles[i], (Triangle{DVec3(i, 0, 0), DVec3(i, 1, 0), DVec3(i, 0, 1)}));
    }
    const Mesh& mesh = first_mesh(loaded);
    EXPECT_EQ(mesh.primitive_count(), 20'000);
    for (const uint32_t i : mesh.indices) ASSERT_EQ(mesh.uvs[0][i], Vec2(mesh.positions[i].x, 1));
}

TEST_F(Obj, TrianglesCoverConcavePolygonsExactly) {
    const auto check = [&](std::vector<Vec2> outline) {
        double area = 0.0;
        for (size_t i = 0; i < outline.size(); ++i) {
            const glm::dvec2 a = outline[i];
            const glm::dvec2 b = outline[(i + 1) % outline.size()];
            area += (a.x * b.y - a.y * b.x) / 2;
        }
        for (size_t start = 0; start < outline.size(); ++start) {
            std::ranges::rotate(outline, outline.begin() + 1);
            const LoadedScene loaded = load("a.obj", polygon_file(outline));
            ASSERT_EQ(loaded.report.triangles, outline.size() - 2);
            // Any overlap or spill would add to the area.
            ASSERT_NEAR(area_of(*loaded.scene), std::abs(area), 1e-5) << polygon_file(outline);
            for (const auto& [a, b, c] : triangles_of(*loaded.scene)) {
                ASSERT_GE(glm::cross(b - a, c - a).z * area, -1e-9);
            }
        }
    };
    check({{0, 0}, {2, 1}, {0, 2}, {1, 1}});
    check({{0, 0}, {0, 2}, {1, 2}, {1, 1}, {2, 1}, {2, 0}, {1, 0}});
    check({{0, 0}, {3, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}, {0, 0}});
    check({{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}});
    std::mt19937 random(5);
    for (int round = 0; round < 30; ++round) {
        std::vector<Vec2> star(5 + round);
        std::vector<Vec2> skyline{{round + 3, 0}, {0, 0}};
        for (size_t i = 0; i < star.size(); ++i) {
            const float angle = 2 * pi * i / star.size();
            star[i] = Vec2(std::cos(angle), std::sin(angle)) * (1.0f + random() % 100) / 50.0f;
        }
        for (int x = 0; x < round + 3; ++x) {
            const float height = 1 + random() % 3;
            skyline.insert(skyline.end(), {{x, height}, {x + 1, height}});
        }
        check(star);
        check(skyline);
    }
}

TEST_F(Obj, GeneratedNormalsKeepHardEdgesAndSmoothGentleOnes) {
    EXPECT_EQ(smoothed_corners(first_mesh(load("cube.obj", cube_vertices + cube_faces))), 0);
    const LoadedScene roof =
        load("roof.obj", "v 0 0 0\nv 0 1 0\nv 1 0 -0.1\nv -1 0 -0.1\nf 1 3 2\nf 1 2 4\n");
    EXPECT_THAT(first_mesh(roof).normals.at(0), is_near(Vec3(0, 0, 1)));
    EXPECT_THAT(roof.report.notes, Contains(HasSubstr("normals were generated")));
}

TEST_F(Obj, SmoothingGroupsAreHonoured) {
    const auto smoothed = [&](const std::string& faces) {
        return smoothed_corners(first_mesh(load("a.obj", cube_vertices + faces)));
    };
    EXPECT_EQ(smoothed("s 1\n" + cube_faces), 36);
    EXPECT_EQ(smoothed("s off\n" + cube_faces), 0);
    EXPECT_EQ(smoothed("s 1\nf 4 3 2 1\ns 2\nf 5 6 7 8\ns 3\n" + cube_faces.substr(20)), 24);
}

/// 300 x 300 vertices, each at one of `levels` heights up to 0.9.
std::string rough_sheet(unsigned levels) {
    constexpr int side = 300;
    std::mt19937 random(1);
    std::string text;
    for (int i = 0; i < side * side; ++i) {
        text += fmt::format("v {} {} {}\n", i % side, i / side,
                            0.9 * (random() % levels) / (levels - 1));
    }
    for (int i = 1; i < side * (side - 1); ++i) {
        if (i % side != 0) text += fmt::format("f {} {} {} {}\n", i, i + 1, i + side + 1, i + side);
    }
    return text;
}

TEST_F(Obj, ANoisyScanIsSmoothThroughoutButADenseDesignIsNot) {
    EXPECT_EQ(first_mesh(load("a.obj", rough_sheet(1000))).positions.size(), 300 * 300);
    EXPECT_GT(first_mesh(load("a.obj", rough_sheet(2))).positions.size(), 2 * 300 * 300);
}

TEST_F(Obj, TheResultDoesNotDependOnThreads) {
    const std::string text = rough_sheet(2);
    const LoadedScene many = load("a.obj", text);
    const LoadedScene one = tbb::task_arena(1).execute([&] { return load("a.obj", text); });
    EXPECT_EQ(first_mesh(one).indices, first_mesh(many).indices);
    EXPECT_EQ(first_mesh(one).normals, first_mesh(many).normals);
    for (const Vec3 normal : first_mesh(many).normals) ASSERT_GT(normal.z, 0.5f);
}

TEST_F(Obj, ZeroAndMissingNormalsAreReplacedAndDegenerateTrianglesKept) {
    const LoadedScene loaded = load("a.obj",
                                    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvn 0 0 0\nvn 0 0 5\n"
                                    "f 1//1 2//2 3//2\nf 2 4 3\nf 2//2 2//2 3//2\n");
    EXPECT_EQ(first_mesh(loaded).primitive_count(), 3);
    EXPECT_THAT(first_mesh(loaded).normals, testing::Each(Vec3(0, 0, 1)));
    EXPECT_THAT(loaded.report.warnings, ElementsAre("zero or non-finite normals, replaced: 1"));
    EXPECT_THAT(loaded.report.notes, Contains("triangles without area: 1"));
}

TEST_F(Obj, NonFiniteVerticesAreDroppedAndCounted) {
    for (const char* bad : {"nan", "-inf", "1.#QNAN0", "-1.#IND", "-nan(ind)", "1e999", "1e30"}) {
        const LoadedScene loaded =
            load("a.obj", square + fmt::format("v {} 0 0\nv 9 9 9\nf 1 5 6\n", bad));
        EXPECT_EQ(loaded.scene->count(Topology::triangles), 2) << bad;
        EXPECT_EQ(loaded.report.upper, DVec3(1.5, 2, 0));
        EXPECT_THAT(loaded.report.warnings, Contains(HasSubstr("infinite vertex, dropped: 1")));
    }
}

TEST_F(Obj, SurveyCoordinatesKeepTheirMillimetres) {
    const LoadedScene loaded = load("a.obj",
                                    "v 500000.001 7000000.002 300\nv 500002.003 7000000.002 300\n"
                                    "v 500000.001 7000001.004 300.5\nf 1 2 3\n");
    EXPECT_THAT(loaded.report.lower, is_near(DVec3(500000.001, 7000000.002, 300)));
    EXPECT_THAT(loaded.report.upper, is_near(DVec3(500002.003, 7000001.004, 300.5)));
    EXPECT_THAT(triangles_of(*loaded.scene).at(0)[1], is_near(DVec3(500002.003, 7000000.002, 300)));
    EXPECT_LT(glm::length(loaded.scene->bounds.centre()), 10.0f);
    EXPECT_EQ(load("b.obj", square).scene->origin, DVec3(0.0));
}

TEST_F(Obj, VertexColoursAreSrgbOnEitherScale) {
    for (const char* color : {"1 0.50196 0", "255 128 0"}) {
        const LoadedScene loaded =
            load("a.obj", replaced(square, "0\n", fmt::format("0 {}\n", color)));
        EXPECT_THAT(first_mesh(loaded).colors.at(0), is_near(Vec4(65535, 14146, 0, 65535), 1));
        EXPECT_EQ(first_material(loaded).base_color, Vec4(1.0f));
    }
}

TEST_F(Obj, LinesPointsAndBareVerticesAreKept) {
    const LoadReport mixed = load("a.obj", square + "l 1 2 3\np 1 2 4\nv 9 9 9\n").report;
    EXPECT_EQ(std::tuple(mixed.triangles, mixed.lines, mixed.points), std::tuple(2, 2, 3));
    EXPECT_EQ(mixed.upper, DVec3(1.5, 2, 0));
    EXPECT_EQ(load("b.obj", cube_vertices).report.points, 8);
}

TEST_F(Obj, FaultsNameTheirLine) {
    EXPECT_THAT(refusal("a.obj", square + "f 1 2 5\n"),
                HasSubstr("line 6: vertex index 5 is out of range"));
    EXPECT_THAT(refusal("a.obj", square + "f 1 2 -5\n"), HasSubstr("index -5 is out of range"));
    EXPECT_THAT(refusal("a.obj", square + "f 0 1 2\n"), HasSubstr("index 0 is out of range"));
    EXPECT_THAT(refusal("a.obj", square + "vt 0 0\nf 1/2 2/1 3/1\n"),
                HasSubstr("texture coordinate index 2"));
    EXPECT_THAT(refusal("a.obj", square + "f 1 2 99999999999999999999\n"),
                HasSubstr("expected an index"));
    EXPECT_THAT(refusal("a.obj", square + "f 1 2"), HasSubstr("cut short"));
    EXPECT_THAT(refusal("a.obj", square + "v 1 2"), HasSubstr("cut short"));
    EXPECT_THAT(refusal("a.obj", "v\u00a09 9 9\n" + square), HasSubstr("no-break space"));
    EXPECT_THAT(refusal("a.obj", "<html>\nNot found\n"), HasSubstr("nothing to draw"));
}

}  // namespace
}  // namespace triptych::test
