#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "tests/import/gltf_builder.h"

namespace triptych::test {
namespace {

class Gltf : public ImportTest {
protected:
    GltfBuilder file;
};

const std::vector<Triangle> unit_triangle{{DVec3(0, 0, 0), DVec3(1, 0, 0), DVec3(0, 1, 0)}};

TEST_F(Gltf, BuffersComeFromChunksFilesAndDataUris) {
    folder.write("a b é.bin", file.buffer());
    folder.write("100%20.bin", file.buffer());
    const std::string base64 =
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    for (const std::string& bytes :
         {file.glb(), file.json("", "a%20b%20%C3%A9.bin"), file.json("", "a b é.bin"),
          file.json("", "100%2520.bin"), file.json("", "100%20.bin"), file.json("", base64),
          file.json("", base64 + "\\nAA=="),
          "\xef\xbb\xbf" + replaced(file.json("", "a b é.bin"), ",", ",\r\n\t")}) {
        const LoadedScene loaded = load("A.GLTF", bytes);
        EXPECT_EQ(triangles_of(*loaded.scene), unit_triangle) << bytes;
        EXPECT_THAT(loaded.report.warnings, IsEmpty());
    }
}

TEST_F(Gltf, InterleavedQuantisedAttributes) {
    const size_t view =
        file.view(raw<int16_t>({0, 0, 0, 0x00ff, 32767, 0, 0, 0x0000, 0, -32768, 0, 0x3300}),
                  R"(,"byteStride":8)");
    file.accessor(fmt::format(
        R"("bufferView":{},"type":"VEC3","componentType":5122,"count":3,"normalized":true)", view));
    file.accessor(fmt::format(
        R"("bufferView":{},"byteOffset":6,"type":"VEC2","componentType":5121,"count":3,"normalized":true)",
        view));
    file.values<uint16_t>("VEC3", 5123, {65535, 0, 0, 0, 1000, 0, 0, 0, 7},
                          R"(,"normalized":true)");
    file.values<uint8_t>("SCALAR", 5121, {2, 1, 0});
    const LoadedScene loaded = load(
        "a.glb", file.glb(one_primitive(
                     R"("attributes":{"POSITION":1,"TEXCOORD_0":2,"COLOR_0":3},"indices":4)")));
    const Mesh& mesh = first_mesh(loaded);
    EXPECT_THAT(mesh.indices, ElementsAre(2, 1, 0));
    EXPECT_THAT(mesh.positions, ElementsAre(Vec3(0), Vec3(1, 0, 0), Vec3(0, -1, 0)));
    EXPECT_THAT(mesh.uvs[0], ElementsAre(Vec2(1, 0), Vec2(0), Vec2(0, 0.2f)));
    EXPECT_EQ(mesh.colors.at(1), Rgba16(0, 1000, 0, 65535));
}

TEST_F(Gltf, SparseAccessorsWithAndWithoutABase) {
    file.view(raw<uint16_t>({1, 2}));
    file.view(raw<float>({5, 0, 0, 0, 7, 0}));
    const std::string fields =
        R"("type":"VEC3","componentType":5126,"count":3,"sparse":{"count":COUNT,)"
        R"("indices":{"bufferView":1,"componentType":5123},"values":{"bufferView":2}})";
    file.accessor(replaced(fields, "COUNT", "2"));
    file.accessor(replaced(fields, "COUNT", "1") + R"(,"bufferView":0)");
    EXPECT_EQ(load("a.glb", file.glb(one_primitive(R"("attributes":{"POSITION":1})"))).report.upper,
              DVec3(5, 7, 0));
    EXPECT_EQ(load("a.glb", file.glb(one_primitive(R"("attributes":{"POSITION":2})"))).report.upper,
              DVec3(5, 1, 0));
}

TEST_F(Gltf, EveryPrimitiveMode) {
    file.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0, 1, 2, 0});
    const std::vector<std::vector<uint32_t>> expected{{},
                                                      {0, 1, 2, 3, 4, 5},
                                                      {0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0},
                                                      {0, 1, 1, 2, 2, 3, 3, 4, 4, 5},
                                                      {0, 1, 2, 3, 4, 5},
                                                      {0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4},
                                                      {1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0}};
    for (size_t mode = 0; mode < expected.size(); ++mode) {
        const LoadedScene loaded =
            load("a.glb", file.glb(one_primitive(
                              fmt::format(R"("attributes":{{"POSITION":1}},"mode":{})", mode))));
        EXPECT_EQ(first_mesh(loaded).indices, expected[mode]);
        EXPECT_EQ(first_mesh(loaded).topology, mode == 0  ? Topology::points
                                               : mode < 4 ? Topology::lines
                                                          : Topology::triangles);
    }
}

TEST_F(Gltf, APrimitiveHoldsOnlyTheVerticesItUses) {
    std::vector<float> positions(3000, 50.0f);
    std::fill_n(positions.begin(), 3, 1.0f);
    std::fill_n(positions.end() - 6, 6, 2.0f);
    file.floats("VEC3", positions);
    file.values<uint32_t>("SCALAR", 5125, {999, 0, 998});
    const LoadedScene loaded =
        load("a.glb", file.glb(one_primitive(R"("attributes":{"POSITION":1},"indices":2)")));
    EXPECT_EQ(first_mesh(loaded).positions.size(), 3);
    EXPECT_EQ(triangles_of(*loaded.scene).at(0), (Triangle{DVec3(2), DVec3(1), DVec3(2)}));
}

TEST_F(Gltf, InstancesShareTheirMeshAndComposeTransforms) {
    file.floats("VEC3", {0, 0, 0, 10, 0, 0});
    const LoadedScene loaded = load("a.glb", file.glb(R"("scenes":[{"nodes":[1]}],"nodes":[
        {"mesh":0,"rotation":[0,0,0.70710678,0.70710678],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}}},
        {"children":[0],"matrix":[2,0,0,0, 0,2,0,0, 0,0,2,0, 0,0,5,1]}])"));
    EXPECT_EQ(loaded.scene->meshes.size(), 1);
    EXPECT_EQ(loaded.report.triangles, 2);
    EXPECT_THAT(loaded.report.lower, is_near(DVec3(-2, 0, 5)));
    EXPECT_THAT(loaded.report.upper, is_near(DVec3(0, 22, 5)));
}

TEST_F(Gltf, FlattenedInstancesStayInvertibleAndVanishedOnesGo) {
    const LoadedScene loaded = load(
        "a.glb",
        file.glb(
            R"("scenes":[{"nodes":[0,1]}],"nodes":[{"mesh":0,"scale":[1,1,0]},{"mesh":0,"scale":[0,0,0]}])"));
    ASSERT_EQ(loaded.scene->instances.size(), 1);
    EXPECT_GT(glm::determinant(glm::mat3(loaded.scene->instances[0].to_world)), 0.0f);
    EXPECT_EQ(triangles_of(*loaded.scene), unit_triangle);
    EXPECT_THAT(loaded.report.warnings, ElementsAre(HasSubstr("left out: 1")));
}

TEST_F(Gltf, FarNodesAndFarVerticesAreRecentred) {
    const LoadedScene moved =
        load("a.glb", file.glb(R"("nodes":[{"mesh":0,"translation":[7000000.001,0,0]}])"));
    EXPECT_THAT(moved.report.upper, is_near(DVec3(7000001.001, 1, 0)));
    file.floats("VEC3", {7e6f, 0, 0, 7e6f + 1, 0, 0, 7e6f, 1, 0});
    const LoadedScene baked =
        load("b.glb", file.glb(one_primitive(R"("attributes":{"POSITION":1})")));
    EXPECT_EQ(baked.report.upper, DVec3(7000001, 1, 0));
    EXPECT_LT(glm::length(first_mesh(baked).positions.at(0)), 4.0f);
}

TEST_F(Gltf, ScenesAndVariantsCanBeChosen) {
    const std::string bytes = file.glb(
        one_primitive(
            R"("attributes":{"POSITION":0},"material":0,"extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[1]}]}})") +
        R"(,"materials":[{},{}],"extensions":{"KHR_materials_variants":{"variants":[{"name":"red"},{"name":"blue"}]}},
        "scene":1,"scenes":[{"name":"near","nodes":[0]},{"nodes":[1]}],"nodes":[{"mesh":0},{"mesh":0,"translation":[0,0,3]}])");
    const LoadedScene usual = load("a.glb", bytes);
    EXPECT_EQ(usual.report.upper.z, 3);
    EXPECT_THAT(usual.report.scenes, ElementsAre("near", "scene 1"));
    EXPECT_THAT(usual.report.variants, ElementsAre("red", "blue"));
    EXPECT_EQ(load("a.glb", bytes, {.scene = "near"}).report.upper.z, 0);
    EXPECT_EQ(load("a.glb", bytes, {.variant = "blue"}).scene->instances.at(0).material, 1);
    EXPECT_EQ(load("a.glb", bytes, {.variant = "0"}).scene->instances.at(0).material, 0);
    EXPECT_THAT(refusal("a.glb", bytes, {.variant = "green"}), HasSubstr("the file has red, blue"));
}

TEST_F(Gltf, CamerasAndLightsArePlaced) {
    const LoadedScene loaded =
        load("a.glb", file.glb(R"("scenes":[{"nodes":[0]}],"nodes":[{"mesh":0,"children":[1,2,3]},
        {"camera":0,"translation":[0,0,4]},{"camera":1,"translation":[0,0,2]},
        {"rotation":[0,1,0,0],"translation":[1,2,3],"extensions":{"KHR_lights_punctual":{"light":0}}}],
        "cameras":[{"name":"wide","type":"perspective","perspective":{"yfov":1,"znear":0.1}},
        {"type":"orthographic","orthographic":{"xmag":1,"ymag":2,"znear":0,"zfar":9}}],
        "extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","color":[1,0.5,0],"intensity":800,"range":9,"spot":{"outerConeAngle":0.5}}]}})"));
    ASSERT_EQ(loaded.scene->cameras.size(), 2);
    const auto& [name, wide] = loaded.scene->cameras[0];
    EXPECT_EQ(name, "wide");
    EXPECT_EQ(std::tuple(wide.eye, wide.target), std::tuple(DVec3(0, 0, 4), DVec3(0)));
    EXPECT_NEAR(wide.fov_degrees, 57.29578, 1e-5);
    const Camera& flat = loaded.scene->cameras[1].camera;
    EXPECT_TRUE(flat.orthographic);
    EXPECT_NEAR(std::tan(glm::radians(flat.fov_degrees / 2)) * glm::distance(flat.eye, flat.target),
                2.0, 1e-9);
    const PunctualLight& light = loaded.scene->lights.at(0);
    EXPECT_EQ(std::tuple(light.position, light.direction, light.intensity, light.range),
              std::tuple(Vec3(1, 2, 3), Vec3(0, 0, 1), Vec3(800, 400, 0), 9));
    EXPECT_FLOAT_EQ(light.cos_outer_cone, std::cos(0.5f));
}

TEST_F(Gltf, MeshoptCompression) {
    const std::vector<float> positions{0, 0, 0, 2, 0, 0, 0, 3, 0};
    std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, 12));
    packed.resize(
        meshopt_encodeVertexBuffer(packed.data(), packed.size(), positions.data(), 3, 12));
    file.view(
        raw(packed),
        fmt::format(R"(,"extensions":{{"EXT_meshopt_compression":{{"buffer":0,"byteOffset":36,)"
                    R"("byteLength":{},"byteStride":12,"count":3,"mode":"ATTRIBUTES"}}}})",
                    packed.size()));
    file.accessor(R"("bufferView":1,"type":"VEC3","componentType":5126,"count":3)");
    const std::string members = one_primitive(R"("attributes":{"POSITION":1})");
    EXPECT_EQ(load("a.glb", file.glb(members)).report.upper, DVec3(2, 3, 0));
    folder.write("a.bin", file.buffer());
    EXPECT_THAT(refusal("a.gltf", replaced(file.json(members, "a.bin"), R"("count":3,"mode")",
                                           R"("count":4000000000,"mode")")),
                HasSubstr("can hold"));
}

TEST_F(Gltf, DracoCompression) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const std::array<Vec3, 3> corners{Vec3(0), Vec3(2, 0, 0), Vec3(0, 3, 0)};
    builder.SetAttributeValuesForFace(
        builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32),
        draco::FaceIndex(0), corners.data(), &corners[1], &corners[2]);
    draco::EncoderBuffer packed;
    ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
    file.view({packed.data(), packed.size()});
    file.accessor(R"("type":"VEC3","componentType":5126,"count":3)");
    const std::string members = one_primitive(
        R"("attributes":{"POSITION":1},"extensions":{"KHR_draco_mesh_compression":{"bufferView":1,"attributes":{"POSITION":0}}})");
    EXPECT_EQ(area_of(*load("a.glb", file.glb(members)).scene), 3.0);
    EXPECT_THAT(
        refusal("a.glb", file.glb(replaced(members, "\"bufferView\":1", "\"bufferView\":0"))),
        HasSubstr("Draco data is damaged"));
}

TEST_F(Gltf, UnsupportedExtensionsAreNamed) {
    EXPECT_THAT(refusal("a.glb", file.glb(R"("extensionsRequired":["ACME_mesh_packing"])")),
                HasSubstr("'ACME_mesh_packing'"));
    EXPECT_THAT(load("a.glb", file.glb(R"("extensionsUsed":["ACME_physics"])")).report.warnings,
                ElementsAre(HasSubstr("'ACME_physics'")));
    file.view("\xabKTX 20\xbb\r\n\x1a\n");
    const LoadedScene loaded =
        load("a.glb",
             file.glb(R"("extensionsRequired":["KHR_texture_basisu"],"images":[{"bufferView":1}],
        "textures":[{"extensions":{"KHR_texture_basisu":{"source":0}}}],"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}])"));
    EXPECT_THAT(loaded.report.warnings,
                ElementsAre(HasSubstr("KTX2"), HasSubstr("KHR_texture_basisu")));
}

TEST_F(Gltf, FaultsAreNamed) {
    folder.write("a.bin", file.buffer());
    const std::string good = file.json("", "a.bin");
    const auto with = [&](std::string_view from, std::string_view to) {
        return refusal("a.gltf", replaced(good, from, to));
    };
    EXPECT_THAT(with("\"count\":3", "\"count\":4000000000"),
                HasSubstr("accessor 0: its 4000000000 elements"));
    EXPECT_THAT(with("\"count\":3", "\"count\":-3"), HasSubstr("not a valid count"));
    EXPECT_THAT(with("\"byteOffset\":0", "\"byteOffset\":4"), HasSubstr("buffer view 0"));
    EXPECT_THAT(with("\"POSITION\":0", "\"POSITION\":1"),
                HasSubstr("\"POSITION\" is 1, which is out of range"));
    EXPECT_THAT(with("\"mesh\":0", "\"mesh\":0,\"children\":[0]"), HasSubstr("cycle"));
    EXPECT_THAT(with("{\"mesh\":0}", R"({"children":[1]},{"children":[2]},{"children":[1]})"),
                HasSubstr("cycle"));
    EXPECT_THAT(with("a.bin", "b.bin"), HasSubstr("'b.bin' not found"));
    EXPECT_THAT(with("2.0", "1.0"), HasSubstr("'1.0' is not supported"));
    EXPECT_THAT(with("\"scenes\":[", "\"extras\":" + std::string(5000, '[')), HasSubstr("JSON"));
    file.values<uint8_t>("SCALAR", 5121, {0, 1, 3});
    file.accessor(R"("type":"VEC3","componentType":5126,"count":2000000000)");
    EXPECT_THAT(
        refusal("a.glb", file.glb(one_primitive(R"("attributes":{"POSITION":0},"indices":1)"))),
        HasSubstr("index 3 is out of range"));
    EXPECT_THAT(refusal("a.glb", file.glb(one_primitive(R"("attributes":{"POSITION":2})"))),
                HasSubstr("more than the file holds"));
}

TEST_F(Gltf, NestingHasNoLimit) {
    constexpr int depth = 100'000;
    std::string nodes = R"("nodes":[)";
    for (int i = 1; i <= depth; ++i)
        nodes += fmt::format(R"({{"children":[{}],"translation":[0,0,1]}},)", i);
    EXPECT_EQ(load("a.glb", file.glb(nodes + R"({"mesh":0}])")).report.upper.z, depth);
}

}  // namespace
}  // namespace triptych::test
