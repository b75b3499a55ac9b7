#include "tests/import/import_test.h"

namespace triptych::test {
namespace {

const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0.25\nusemtl m\nf 1/1 2/1 3/1\n";
constexpr Rgba8 red(255, 0, 0, 255);

class Mtl : public ImportTest {
protected:
    LoadedScene with(const std::string& keys, const std::string& title = "") {
        folder.write("model/a.mtl", title + "newmtl m\n" + keys + "\n");
        return load("model/a.obj", "mtllib a.mtl\n" + triangle);
    }

    Material material(const std::string& keys, const std::string& title = "") {
        return first_material(with(keys, title));
    }
};

TEST_F(Mtl, WithoutKsItIsLambertianAndKeIsRadiance) {
    for (const char* keys : {"Kd 0.1 0.2 0.3\nKe 17 12 4",
                             "KD 0.1 0.2 0.3 # blue\r\nks 0 0 0\r\nNs 10\r\nke 17 12 4"}) {
        const Material m = material(keys);
        EXPECT_EQ(m.base_color, Vec4(0.1f, 0.2f, 0.3f, 1.0f));
        EXPECT_EQ(m.emission, Vec3(17, 12, 4));
        EXPECT_EQ(m.specular + m.metallic, 0.0f);
        EXPECT_FALSE(m.emits_from_back || m.culls_back_faces);
    }
}

TEST_F(Mtl, HighlightsBecomeDielectricsMetalsAndGlass) {
    const Material plastic = material("Kd 0.8 0 0\nKs 0.5 0.5 0.5\nNs 30");
    EXPECT_EQ(std::tuple(plastic.specular, plastic.metallic, plastic.roughness),
              std::tuple(1, 0, 0.5f));
    const Material metal = material("Kd 0 0 0\nKs 0.9 0.7 0.3");
    EXPECT_EQ(metal.metallic, 1.0f);
    EXPECT_EQ(metal.base_color, Vec4(0.9f, 0.7f, 0.3f, 1.0f));
    const Material glass = material("Kd 0 0 0\nKs 0.3 0.3 0.3\nNi 1.33\nillum 7");
    EXPECT_EQ(std::tuple(glass.transmission, glass.ior, glass.solid), std::tuple(1, 1.33f, true));
    const Material black = material("Kd 0 0 0\nKs 0.5 0.5 0.5\nNs 250", "# Blender 4.2 MTL File\n");
    EXPECT_EQ(std::tuple(black.metallic, black.roughness), std::tuple(0, 0.5f));
}

TEST_F(Mtl, PhysicalKeysAreRead) {
    const Material m = material("Pr 0.2\nPm 0.3\nPs 0.4\nPc 0.5\nPcr 0.6\naniso 0.7\nanisor 0.25");
    EXPECT_EQ(std::tuple(m.roughness, m.metallic, m.sheen_color.y, m.clearcoat,
                         m.clearcoat_roughness, m.anisotropy),
              std::tuple(0.2f, 0.3f, 0.4f, 0.5f, 0.6f, 0.7f));
    EXPECT_FLOAT_EQ(m.anisotropy_rotation_radians, pi / 2);

    write_picture("model/r.png", {Rgba8(10, 10, 10, 255)});
    write_picture("model/m.png", {Rgba8(200, 200, 200, 255)});
    const LoadedScene mapped = with("map_Pr r.png\nmap_Pm m.png");
    const Texture& packed = first_texture(mapped, TextureSlot::metal_roughness);
    EXPECT_EQ(packed.image->at(0, 0), Rgba8(255, 10, 200, 255));
    EXPECT_FALSE(packed.sampler.srgb);
}

TEST_F(Mtl, DissolveOutranksTransparency) {
    EXPECT_EQ(material("d 0.75\nTr 0.75").base_color.w, 0.75f);
    EXPECT_EQ(material("Tr 0.75\nd 1").alpha_mode, AlphaMode::opaque);
    EXPECT_EQ(material("Tr 0.75").base_color.w, 0.25f);
    EXPECT_EQ(material("Tr 0.75").alpha_mode, AlphaMode::blend);
    EXPECT_EQ(material("Tr 1").base_color.w, 0.0f);
    EXPECT_EQ(material("Tr 1", "# Converted by Meshlab Group\n").base_color.w, 1.0f);
}

TEST_F(Mtl, AnOpacityMapBecomesAlpha) {
    write_picture("model/c.png", {red});
    write_picture("model/d.png", {Rgba8(0, 0, 0, 255), Rgba8(255)});
    const LoadedScene loaded = with("map_Kd c.png\nmap_d d.png");
    EXPECT_THAT(first_texture(loaded, TextureSlot::base_color).image->pixels,
                ElementsAre(Rgba8(255, 0, 0, 0), red));
    EXPECT_EQ(first_material(loaded).alpha_mode, AlphaMode::mask);
}

TEST_F(Mtl, TexturesNamedOnAnotherMachineAreFound) {
    write_picture("model/maps/wood.png", {red});
    write_picture("model/my file.png", {red});
    write_picture("model/2 tone.png", {red});
    write_picture("Textures/far.png", {red});
    write_picture("model/steel/color.png", {Rgba8(255)});
    write_picture("model/tin/color.png", {red});
    for (const char* line :
         {"map_Kd maps/wood.png", "map_kd maps\\wood.png", "map_Kd .\\MAPS\\Wood.PNG",
          "map_Kd C:\\Users\\me\\wood.png", "map_Kd /home/me/far.png", "map_Kd my file.png",
          "map_Kd \"my file.png\"", "map_Kd 2 tone.png",
          "map_Kd -s 1 1 1 -blendu on my file.png # c", "map_Kd D:\\work\\tin\\color.png"}) {
        const LoadedScene loaded = with(line);
        ASSERT_TRUE(first_material(loaded).map(TextureSlot::base_color).bound()) << line;
        const Texture& texture = first_texture(loaded, TextureSlot::base_color);
        EXPECT_EQ(texture.image->at(0, 0), red) << line;
        EXPECT_TRUE(texture.sampler.srgb);
    }
    EXPECT_THAT(with("map_Kd Maps\\wood.png").report.warnings,
                ElementsAre(HasSubstr("found as 'maps/wood.png'")));
}

TEST_F(Mtl, AMissingOrDamagedTextureLeavesTheColour) {
    const LoadedScene loaded = with("Kd 0 1 0\nmap_Kd old\\gone.png");
    EXPECT_EQ(first_material(loaded).base_color, Vec4(0, 1, 0, 1));
    EXPECT_THAT(loaded.scene->textures, IsEmpty());
    EXPECT_THAT(loaded.report.warnings,
                ElementsAre(AllOf(HasSubstr("tried"), HasSubstr("model/old/gone.png"))));
    folder.write("model/bad.png", "\x89PNG\r\n");
    EXPECT_THAT(with("map_Kd bad.png").report.warnings, ElementsAre(HasSubstr("cut short")));
}

TEST_F(Mtl, LibraryNamesMayHaveSpacesOrShareALine) {
    folder.write("two words.mtl", "newmtl m\nKd 1 0 0\n");
    folder.write("one.mtl", "newmtl other\nKd 0 0 1\n");
    folder.write("two.mtl", "\xef\xbb\xbfnewmtl m\nKd 0 1 0\nnewmtl Material #25\nKd 1 1 0\n");
    const auto color = [&](const std::string& text) {
        const LoadedScene loaded = load("x.obj", text);
        EXPECT_THAT(loaded.report.warnings, IsEmpty());
        return Vec3(first_material(loaded).base_color);
    };
    EXPECT_EQ(color("mtllib two words.mtl\n" + triangle), Vec3(1, 0, 0));
    EXPECT_EQ(color("mtllib one.mtl two.mtl\n" + triangle), Vec3(0, 1, 0));
    EXPECT_EQ(color("mtllib two.mtl\n" + replaced(triangle, "usemtl m", "usemtl Material #25")),
              Vec3(1, 1, 0));
    EXPECT_THAT(load("x.obj", "mtllib gone.mtl\n" + triangle).report.warnings,
                Contains(HasSubstr("'gone.mtl' not found")));
}

TEST_F(Mtl, AGreyBumpMapIsHeightsAndAColouredOneNormals) {
    std::vector<Rgba8> ramp(128);
    for (int x = 0; x < 128; ++x) ramp[x] = Rgba8(2 * x, 2 * x, 2 * x, 255);
    write_picture("model/h.png", ramp);
    write_picture("model/n.png", {Rgba8(100, 128, 250, 255)});

    const LoadedScene heights = with("map_Bump -bm 0.4 h.png");
    const Rgba8 leaning = first_texture(heights, TextureSlot::normal).image->at(64, 0);
    EXPECT_LT(leaning.x, 128);  // Away from the rise.
    EXPECT_EQ(leaning.y, 128);
    EXPECT_GT(leaning.z, 250);
    EXPECT_EQ(first_material(heights).normal_scale, 0.4f);

    const LoadedScene normals = with("bump n.png -bm 0.5");
    EXPECT_EQ(first_texture(normals, TextureSlot::normal).image->at(0, 0),
              Rgba8(100, 128, 250, 255));
    EXPECT_FALSE(first_texture(normals, TextureSlot::normal).sampler.srgb);
    EXPECT_EQ(first_material(normals).normal_scale, 0.5f);
}

TEST_F(Mtl, MapOptionsActOnCoordinatesFromTheBottom) {
    write_picture("model/c.png", {red});
    const LoadedScene loaded = with("map_Kd -s 3 2 -o 0.5 0.125 0 -clamp on c.png");
    const Vec2 uv = first_mesh(loaded).uvs[0].at(0);
    EXPECT_EQ(uv, Vec2(0, 0.75f));
    EXPECT_EQ(first_material(loaded).map(TextureSlot::base_color).uv_transform * Vec3(uv, 1),
              Vec2(0.5f, 1 - 0.625f));
    EXPECT_EQ(first_texture(loaded, TextureSlot::base_color).sampler.wrap_v, Wrap::clamp);
}

TEST_F(Mtl, ABadLineIsReportedAndTheRestKept) {
    const LoadedScene loaded = with("Ks spectral a.rfl\nKd 2 0 nan\nKe 1 1 1");
    EXPECT_EQ(first_material(loaded).base_color, Vec4(1, 0, 0, 1));
    EXPECT_EQ(first_material(loaded).emission, Vec3(1));
    EXPECT_THAT(loaded.report.warnings,
                ElementsAre(HasSubstr("a.mtl: line 2"), HasSubstr("clamped")));
}

}  // namespace
}  // namespace triptych::test
