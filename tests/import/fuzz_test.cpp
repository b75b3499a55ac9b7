// Damages small files at random. Each must give a valid scene or an Error; under sanitizers, also
// no report. $TRIPTYCH_FUZZ_ROUNDS lengthens the run, and --gtest_random_seed varies it.

#include <random>

#include "render/core/files.h"
#include "render/scene/model.h"
#include "tests/import/archive_3mf.h"
#include "tests/import/gltf_builder.h"

namespace triptych::test {
namespace {

using namespace std::string_literals;

std::string mutated(std::string bytes, std::mt19937& random) {
    static const std::vector<std::string> numbers{
        "0",     "1",          "2",          "3",    "4",     "7",     "-1",  "255", "5121", "5126",
        "65536", "2147483647", "4294967296", "1e38", "1e-40", "1e300", "nan", "0.5", ""};
    static const std::vector<std::string> fragments{
        "\n", "\r", "\\\n", "/", " ", "#", ",", "\0"s, "\xff\xff\xff\x7f", "\0\0\x80\x7f"s};
    for (size_t edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) {
        const size_t at = random() % bytes.size();
        const std::string& fragment = fragments[random() % fragments.size()];
        switch (random() % 10) {
            case 0: bytes[at] = static_cast<char>(random()); break;
            case 1: bytes.replace(at, fragment.size(), fragment); break;
            case 2: bytes.insert(at, fragment); break;
            case 3: bytes.erase(at, random() % 4 == 0 ? bytes.size() : random() % 16); break;
            case 4: bytes.insert(at, bytes.substr(random() % bytes.size(), random() % 48)); break;
            default: {
                // Swapping a number keeps the syntax, and so reaches further in.
                const size_t first = std::min(bytes.find_first_of("0123456789", at), bytes.size());
                const size_t end = bytes.find_first_not_of("0123456789.", first);
                bytes.replace(first, end - first, numbers[random() % numbers.size()]);
            }
        }
    }
    return bytes;
}

class Fuzz : public ImportTest {
protected:
    template <class Check>
    static void run(const std::string& original, const Check& check) {
        const char* wanted = std::getenv("TRIPTYCH_FUZZ_ROUNDS");
        std::mt19937 random(GTEST_FLAG_GET(random_seed));
        check(original);
        for (int round = wanted ? std::stoi(wanted) : 400; round > 0 && !HasFailure(); --round) {
            const std::string bytes = mutated(original, random);
            SCOPED_TRACE(testing::PrintToString(bytes));
            try {
                check(bytes);
            } catch (const Error& error) {
                // Those would be the standard library's words for a fault that a reader missed.
                EXPECT_THAT(
                    error.what(),
                    Not(testing::ContainsRegex("std::|vector::|basic_string|not enough memory")));
            }
        }
    }

    /// Damages the file `name` of a scene that starts at `main`.
    void run_scene(const std::string& name, const std::string& original, const std::string& main) {
        run(original, [&](const std::string& bytes) {
            folder.write(name, bytes);
            const LoadedScene loaded = load_scene(folder.path() / main);
            EXPECT_EQ(fault_in(*loaded.scene), "");
            for (uint32_t clip = 0; clip < loaded.model->clips.size(); ++clip) {
                EXPECT_EQ(fault_in(pose_scene(*loaded.model, {clip, 0.5})), "");
            }
        });
        folder.write(name, original);
    }

    void run_scene(const std::string& name, const std::string& original) {
        run_scene(name, original, name);
    }
};

TEST_F(Fuzz, ObjAndMtl) {
    write_picture("1.png", {Rgba8(9, 9, 9, 255), Rgba8(0)});
    const std::string mtl =
        "newmtl 1\nKd 1 0.5 0\nKs 0.5\nNs 20\nNi 1.5\nd 0.5\nKe 1 2 3\nmap_Kd -s 1 2 -o 0 1 1.png\n"
        "map_Bump -bm 2 1.png\nnewmtl 2\nillum 7\nNi 2\nTf 1 0 1\nPr 0.5\nmap_Pm 1.png\nmap_d "
        "1.png\n";
    folder.write("a.mtl", mtl);
    run_scene("a.obj",
              "mtllib a.mtl\nv 0 0 0\nv 2 0 0 1 0 0\nv 2 2 0\nv 1 0.5 1\nv 0 2 0\nvt 0 0\nvt 1 "
              "1\nvn 0 0 1\n"
              "usemtl 1\ns 1\nf 1/1/1 2/2/1 3/1/1 4/2/1 5/1/1\ns off\nusemtl 2\nf -1 -2 \\\n-3\nf "
              "1//1 2//1 4//1\nl 1 2 3\np 4\n");
    run_scene("a.mtl", mtl, "a.obj");
}

TEST_F(Fuzz, Ply) {
    const std::string elements =
        " 1.0\ncomment TextureFile 1.png\nelement vertex 4\nproperty float x\nproperty float "
        "y\nproperty float z\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 2\nproperty "
        "list uchar int vertex_indices\n"
        "property list uchar float texcoord\nproperty uchar texnumber\nelement tristrips "
        "1\nproperty list int int vertex_indices\n"
        "element edge 1\nproperty int vertex1\nproperty int vertex2\nend_header\n";
    run_scene("a.ply", "ply\nformat ascii" + elements +
                           "0 0 0 1 2 3\n1 0 0 1 2 3\n1 1 1 1 2 3\n0 1 0 9 9 9\n3 0 1 2 6 0 0 1 0 "
                           "1 1 0\n4 0 1 2 3 0 1\n5 0 1 2 -1 3\n0 3\n");
    std::string binary = "ply\nformat binary_little_endian" + elements;
    for (const float x : {0.0f, 1.0f, 2.0f, 3.0f}) binary += raw<float>({x, x * x, 1}) + "rgb";
    run_scene("b.ply", binary + "\3" + raw<int>({0, 1, 2}) + "\2" + raw<float>({0, 1}) + "\0\4"s +
                           raw<int>({0, 1, 2, 3}) + "\0\0"s + raw<int>({4, 0, 1, 2, 3, 0, 3}));
}

TEST_F(Fuzz, Stl) {
    const std::string facet =
        "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 "
        "0\nendloop\nendfacet\n";
    run_scene("a.stl", "solid a\n" + facet + facet + "endsolid a\n");
    run_scene("b.stl", "COLOR=" + std::string(74, '1') + raw<int>({1}) +
                           raw<float>({0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0}) + "12");
}

TEST_F(Fuzz, Gltf) {
    GltfBuilder file;
    file.values<uint16_t>("SCALAR", 5123, {0, 1, 2});
    file.floats("VEC4", {0, 0, 0, 1, 0, 1, 0, 1, 1, 0, 0, 1});
    file.values<uint8_t>("VEC4", 5121, {0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1});
    file.floats("SCALAR", {0, 1, 2});
    file.floats("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
    file.accessor(
        R"("type":"VEC3","componentType":5126,"count":3,"sparse":{"count":2,"indices":{"bufferView":1,"componentType":5123},"values":{"bufferView":0}})");
    write_picture("1.png", {Rgba8(9)});
    const std::string members =
        R"("meshes":[{"weights":[0.5],"primitives":[{"mode":4,"indices":1,"material":0,
        "targets":[{"POSITION":6,"NORMAL":0}],"attributes":{"POSITION":0,"NORMAL":6,"TANGENT":2,"COLOR_0":3,"TEXCOORD_0":0,"JOINTS_0":3,"WEIGHTS_0":2}},
        {"mode":0,"attributes":{"POSITION":0},"targets":[{"POSITION":6}]}]}],"scene":0,"scenes":[{"nodes":[0]}],
        "nodes":[{"mesh":0,"skin":0,"children":[1,2]},{"mesh":0,"scale":[1,2,3],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0,"ROTATION":2}}}},
        {"camera":0,"rotation":[0,0,0,1]}],"cameras":[{"perspective":{"yfov":1}}],"skins":[{"joints":[2],"inverseBindMatrices":5}],
        "materials":[{"normalTexture":{"index":0,"texCoord":0,"scale":1},"emissiveFactor":[1,1,1]}],"textures":[{"source":0}],"images":[{"uri":"1.png"}],
        "animations":[{"samplers":[{"input":4,"output":2},{"input":4,"output":4}],"channels":[{"sampler":0,"target":{"node":2,"path":"rotation"}},
        {"sampler":1,"target":{"node":1,"path":"weights"}}]}])";
    folder.write("a.bin", file.buffer());
    run_scene("a.gltf", file.json(members, "a.bin"));
    run_scene("a.bin", file.buffer(), "a.gltf");
    run_scene("a.glb", file.glb(members));
}

TEST_F(Fuzz, ThreeMf) {
    const std::string model = sample_3mf_model();
    run_scene("a.3mf", archive_3mf(model));
    run(model, [&](const std::string& text) { load("a.3mf", archive_3mf(text)); });
}

TEST_F(Fuzz, Images) {
    const ImageExtras extras{{{"key", "text"}}};
    write_image(folder.path() / "a.png", ByteImage(3, 2, Rgba8(7)), extras);
    write_image(folder.path() / "a.jpg", ByteImage(3, 2, Rgba8(7)), extras);
    write_image(folder.path() / "a.pfm", FloatImage(3, 2, Vec4(0.5f)));
    std::vector<std::string> files{
        "#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\x08\x88\x80\x87\0\1\x40\x88\0\x88\x81"s,
        "\0\1\x09\0\0\2\0\x18\0\0\0\0\2\0\2\0\x08\0\xff\0\0\0\0\xff\x81\1\1\0\1"s,
        "BM" + raw<int>(
                   {0, 0, 62, 40, 3, 2, 0x40001, 0, 0, 0, 0, 2, 0, 0xff, 0xff00, 0x1001, 0x1001})};
    for (const char* name : {"a.png", "a.jpg", "a.pfm"})
        files.emplace_back(read_file(folder.path() / name).view());
    for (const std::string& file : files) {
        run(file, [&](const std::string& bytes) {
            const ByteImage image = decode_byte_image(bytes);
            EXPECT_EQ(image.pixels.size(), size_t{image.width} * image.height);
            EXPECT_LT(image.pixels.size(), 10'000 * bytes.size());
            read_image_metadata(folder.write("damaged", bytes));
        });
    }
}

}  // namespace
}  // namespace triptych::test
