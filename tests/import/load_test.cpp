#include <sys/stat.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <fstream>
#include <thread>

#include "render/core/files.h"
#include "render/import/assimp/child_process.h"
#include "render/scene/model.h"
#include "tests/import/gltf_builder.h"

namespace triptych::test {
namespace {

using Loading = ImportTest;

const std::string triangle = "v 0 0 0\nv 2 0 0\nv 0 3 0\nvt 0 0.25\nusemtl m\nf 1/1 2/1 3/1\n";

std::string failure_of(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "no failure";
}

TEST_F(Loading, TheReportCountsAndMeasures) {
    write_picture("c.png", {Rgba8(255), Rgba8(255)});
    folder.write("a.mtl", "newmtl m\nmap_Kd c.png\n");
    const LoadReport report = load("a.obj", "mtllib a.mtl\n" + triangle).report;
    uint64_t bytes = 0;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
        bytes += entry.file_size();
    EXPECT_EQ(std::tuple(report.format, report.file_bytes, report.texture_bytes),
              std::tuple("OBJ", bytes, 8));
    EXPECT_EQ(report.geometry_bytes, 3 * (4 + 12 + 12 + 8));
    EXPECT_GT(report.seconds, 0.0);
}

TEST_F(Loading, BuiltInScenesHaveAReportToo) {
    const LoadedScene loaded = load_scene("cornell");
    EXPECT_EQ(loaded.report.triangles, triangles_of(*loaded.scene).size());
    EXPECT_GT(loaded.report.upper.y, loaded.report.lower.y);
}

TEST_F(Loading, MissingEmptyAndUnknownFilesAreNamed) {
    EXPECT_THAT(failure_of([&] { load_scene(folder.path() / "gone.glb"); }),
                HasSubstr("gone.glb: no such file"));
    EXPECT_THAT(failure_of([&] { load_scene(folder.path()); }), HasSubstr("is a folder"));
    for (const char* name : {"a.glb", "a.gltf", "a.obj", "a.ply", "a.stl", "a.fbx"}) {
        EXPECT_THAT(refusal(name, ""), HasSubstr("empty"));
        EXPECT_THAT(refusal(name, "Some words.\n"), Not(HasSubstr("std::")));
    }
    EXPECT_THAT(refusal("a.txt", "Some words.\n"), HasSubstr("not a kind of scene"));
    EXPECT_EQ(load("misnamed.obj", GltfBuilder().glb()).report.format, "GLB");
}

TEST_F(Loading, EveryTruncationOfABinaryFileIsRefused) {
    const std::string corners = raw<float>({0, 0, 0, 1, 0, 0, 0, 1, 0});
    const std::map<std::string, std::string> files{
        {"a.glb", GltfBuilder().glb()},
        {"a.stl", std::string(80, ' ') + raw<int>({1, 0, 0, 0}) + corners + "  "},
        {"a.ply",
         "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\nproperty float "
         "y\n"
         "property float z\nelement face 1\nproperty list int int vertex_indices\nend_header\n" +
             corners + raw<int>({3, 0, 1, 2})}};
    for (const auto& [name, bytes] : files) {
        EXPECT_EQ(load(name, bytes).report.triangles, 1);
        for (size_t size = 0; size < bytes.size(); ++size) refusal(name, bytes.substr(0, size));
    }
}

TEST_F(Loading, OnlyRegularFilesAreRead) {
    // Opening this pipe would block for ever.
    ASSERT_EQ(mkfifo((folder.path() / "pipe.obj").c_str(), 0600), 0);
    EXPECT_THAT(failure_of([&] { load_scene(folder.path() / "pipe.obj"); }),
                HasSubstr("not a regular file"));
    EXPECT_THAT(refusal("a.gltf", GltfBuilder().json("", "pipe.obj")), HasSubstr("not found"));
    folder.write("a.mtl", "newmtl m\nmap_Kd pipe.obj\n");
    EXPECT_THAT(load("a.obj", "mtllib a.mtl\n" + triangle).report.warnings,
                ElementsAre(HasSubstr("not found")));
}

TEST_F(Loading, AFileThatIsSavedAgainMeanwhileIsNoticed) {
    // Large enough to be mapped, and a whole number of pages, so that the padding is not the
    // file's.
    const std::filesystem::path file = folder.write("a.obj", std::string(8 << 20, '#'));
    ImportContext context(file, {});
    const Bytes bytes = context.read(file);
    EXPECT_EQ(std::string_view(&bytes.view().back(), 2), std::string_view("#\0", 2));
    context.check_files_unchanged();
    std::filesystem::resize_file(file, 10);
    EXPECT_EQ(bytes.view().back(), '\0');
    EXPECT_THAT(failure_of([&] { context.check_files_unchanged(); }), HasSubstr("'a.obj' changed"));
}

TEST_F(Loading, AUriWithASchemeIsOnlyAFileName) {
    const GltfBuilder file;
    EXPECT_THAT(refusal("a.gltf", file.json("", "scheme://models/a.bin")), HasSubstr("not found"));
    folder.write("a.bin", file.buffer());
    EXPECT_THAT(load("a.gltf", file.json("", "scheme://models/a.bin")).report.warnings,
                ElementsAre(HasSubstr("found as 'a.bin'")));
}

TEST_F(Loading, ProgressReachesOneAndCancellingStops) {
    for (const auto& [name, bytes] :
         {std::pair("a.obj", triangle), {"a.glb", GltfBuilder().glb()}}) {
        Progress progress;
        load(name, bytes, {&progress});
        EXPECT_EQ(progress.fraction(), 1.0f);
        progress.cancel();
        EXPECT_THROW(load(name, bytes, {&progress}), Cancelled);
    }
}

TEST_F(Loading, OtherFormatsComeThroughAssimp) {
    write_picture("c.png", {Rgba8(255, 0, 0, 255)});
    folder.write("a.mtl", "newmtl m\nmap_Kd c.png\n");
    Assimp::Importer importer;
    const aiScene* source =
        importer.ReadFile(folder.write("a.obj", "mtllib a.mtl\n" + triangle), 0);
    for (const auto& [format, name] :
         {std::pair("fbx", "a.fbx"), {"collada", "a.DAE"}, {"3ds", "a.3ds"}, {"3mf", "a.3mf"}}) {
        SCOPED_TRACE(name);
        ASSERT_EQ(Assimp::Exporter().Export(source, format, folder.path() / name),
                  aiReturn_SUCCESS);
        const std::string bytes(read_file(folder.path() / name).view());
        const LoadedScene loaded = load(name, bytes);
        EXPECT_NEAR(area_of(*loaded.scene), 3.0, 1e-5);
        refusal(name, bytes.substr(0, bytes.size() / 2));
        if (std::string_view(format) == "3mf") {
            EXPECT_EQ(loaded.scene->up, UpAxis::z);
            continue;
        }
        EXPECT_EQ(first_texture(loaded, TextureSlot::base_color).image->at(0, 0),
                  Rgba8(255, 0, 0, 255));
        EXPECT_EQ(first_mesh(loaded).uvs[0].at(0), Vec2(0, 0.75f));
    }
    EXPECT_THAT(refusal("a.off", "OFF\n900000000 1 0\n0 0 0\n"), HasSubstr("claims more"));
}

TEST_F(Loading, ColladaWhoseOnlyCoordinatesAreSetOne) {
    const LoadedScene loaded = load("a.dae", R"(<COLLADA version="1.4.1"><library_geometries>
        <geometry id="g"><mesh><source id="s"><float_array id="a" count="9">1 0 0 0 1 0 0 0 1</float_array>
        <technique_common><accessor source="#a" count="3" stride="3"><param name="X"/>
        <param name="Y"/><param name="Z"/></accessor></technique_common></source>
        <vertices id="v"><input semantic="POSITION" source="#s"/></vertices><triangles count="1">
        <input semantic="VERTEX" source="#v" offset="0"/>
        <input semantic="TEXCOORD" source="#s" offset="0" set="1"/><p>0 1 2</p></triangles></mesh>
        </geometry></library_geometries><library_visual_scenes><visual_scene id="w"><node>
        <instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#w"/></scene></COLLADA>)");
    EXPECT_THAT(first_mesh(loaded).uvs[0], ElementsAre(Vec2(1, 1), Vec2(0, 0), Vec2(0, 1)));
}

TEST_F(Loading, AChildProcessMayCrashOrBeCancelled) {
    Progress progress;
    const ImportContext context("a.fbx", {&progress});
    const auto run = [&](const std::function<std::string()>& work) {
        return run_in_child_process(work, 64 << 20, context);
    };
    EXPECT_EQ(run([] { return std::string(1 << 20, 'x'); }), std::string(1 << 20, 'x'));
    EXPECT_THAT(failure_of([&] { run([]() -> std::string { std::abort(); }); }),
                HasSubstr("crashed"));
    progress.cancel();
    const auto endless = []() -> std::string {
        for (;;) std::this_thread::sleep_for(std::chrono::seconds(1));
    };
    EXPECT_THROW(run(endless), Cancelled);
}

TEST(DataSet, EveryModelHasItsExpectedCountsAndBounds) {
    const auto table = outside_data("expected.tsv");
    if (!table) GTEST_SKIP() << "the data set is absent";
    std::ifstream rows(*table);
    std::string path;
    std::string rest;
    std::getline(rows, rest);
    int checked = 0;
    for (; std::getline(rows, path, '\t'); std::getline(rows, rest), ++checked) {
        SCOPED_TRACE(path);
        uint64_t triangles = 0;
        uint64_t points = 0;
        DVec3 lower;
        DVec3 upper;
        rows >> triangles >> points >> lower.x >> lower.y >> lower.z >> upper.x >> upper.y >>
            upper.z;
        const LoadedScene loaded = load_scene(table->parent_path() / path);
        EXPECT_EQ(fault_in(*loaded.scene), "");
        EXPECT_EQ(std::pair(loaded.report.triangles, loaded.report.points),
                  std::pair(triangles, points));
        const double six_digits = 5e-6 * glm::length(glm::max(glm::abs(lower), glm::abs(upper)));
        EXPECT_THAT(loaded.report.lower, is_near(lower, six_digits));
        EXPECT_THAT(loaded.report.upper, is_near(upper, six_digits));
        for (uint32_t clip = 0; clip < loaded.model->clips.size(); ++clip) {
            EXPECT_EQ(
                fault_in(pose_scene(*loaded.model, {clip, loaded.model->clips[clip].seconds / 3})),
                "");
        }
    }
    EXPECT_GT(checked, 0);
}

}  // namespace
}  // namespace triptych::test
