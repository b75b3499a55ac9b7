#include "tests/import/gltf_builder.h"

namespace triptych::test {
namespace {

class GltfMaterial : public ImportTest {
protected:
    LoadedScene with(const std::string& material, const std::string& more = "") {
        write_picture("a b.png", {Rgba8(10, 20, 30, 51)});
        return load(
            "a.glb",
            file.glb(
                R"("images":[{"uri":"a%20b.png"},{"uri":"gone.png"}],"textures":[{"source":0,"sampler":0},{"source":1}],
            "samplers":[{"magFilter":9728,"wrapS":33071,"wrapT":33648}],"materials":[{)" +
                material + "}]" + more));
    }

    GltfBuilder file;
};

TEST_F(GltfMaterial, SidednessFollowsTheFile) {
    EXPECT_TRUE(first_material(with("")).culls_back_faces);
    const Material both = first_material(with(R"("doubleSided":true)"));
    EXPECT_TRUE(both.emits_from_back && !both.culls_back_faces);
}

TEST_F(GltfMaterial, ExtensionsFillTheirFields) {
    const Material m = first_material(
        with(R"("emissiveFactor":[1,0.5,0],"alphaMode":"MASK","alphaCutoff":0.25,"extensions":{
        "KHR_materials_emissive_strength":{"emissiveStrength":8},"KHR_materials_ior":{"ior":1.25},
        "KHR_materials_transmission":{"transmissionFactor":0.5},"KHR_materials_unlit":{},
        "KHR_materials_volume":{"thicknessFactor":2,"attenuationDistance":4,"attenuationColor":[1,0.5,0.25]},
        "KHR_materials_specular":{"specularFactor":0.75},"KHR_materials_sheen":{"sheenRoughnessFactor":0.125},
        "KHR_materials_clearcoat":{"clearcoatFactor":0.375},"KHR_materials_anisotropy":{"anisotropyRotation":2},
        "KHR_materials_iridescence":{"iridescenceThicknessMaximum":700}})"));
    EXPECT_EQ(m.emission, Vec3(8, 4, 0));
    EXPECT_EQ(std::tuple(m.alpha_mode, m.alpha_cutoff, m.ior, m.transmission, m.specular),
              std::tuple(AlphaMode::mask, 0.25f, 1.25f, 0.5f, 0.75f));
    EXPECT_EQ(std::tuple(m.sheen_roughness, m.clearcoat, m.anisotropy_rotation_radians,
                         m.iridescence_thickness_max_nm),
              std::tuple(0.125f, 0.375f, 2, 700));
    EXPECT_THAT(glm::exp(-4.0f * m.absorption), is_near(Vec3(1, 0.5f, 0.25f)));
    EXPECT_TRUE(m.solid && m.unlit && !m.culls_back_faces);
}

TEST_F(GltfMaterial, TheSlotDecidesBetweenSrgbAndLinear) {
    const LoadedScene loaded = with(
        R"("pbrMetallicRoughness":{"baseColorTexture":{"index":0}},"normalTexture":{"index":0})");
    const Texture& color = first_texture(loaded, TextureSlot::base_color);
    const Texture& normal = first_texture(loaded, TextureSlot::normal);
    EXPECT_EQ(color.sampler, (TextureSampler{Wrap::clamp, Wrap::mirror, true, true}));
    EXPECT_FALSE(normal.sampler.srgb);
    EXPECT_EQ(color.image, normal.image);
    EXPECT_THAT(loaded.report.warnings, ElementsAre(HasSubstr("lacks texture coordinates")));
}

TEST_F(GltfMaterial, TextureTransformsAndHigherCoordinateSets) {
    file.floats("VEC2", {0.5f, 0, 0, 0, 0, 0});
    const LoadedScene loaded =
        with(R"("emissiveTexture":{"index":0,"extensions":{"KHR_texture_transform":
        {"offset":[10,20],"rotation":1.57079633,"scale":[4,1],"texCoord":3}}})",
             "," + one_primitive(R"("attributes":{"POSITION":0,"TEXCOORD_3":1},"material":0)"));
    const TextureBinding& map = first_material(loaded).map(TextureSlot::emission);
    EXPECT_THAT(map.uv_transform * Vec3(first_mesh(loaded).uvs[map.uv_set].at(0), 1),
                is_near(Vec2(10, 18)));
}

TEST_F(GltfMaterial, SpecularGlossinessKeepsItsReflectance) {
    const LoadedScene loaded =
        with(R"("extensions":{"KHR_materials_pbrSpecularGlossiness":{"diffuseFactor":[0,0.5,0,1],
        "specularFactor":[1,0.5,0.04],"glossinessFactor":0.5,"specularGlossinessTexture":{"index":0}}})");
    const Material& m = first_material(loaded);
    EXPECT_THAT(square((m.ior - 1) / (m.ior + 1)) * m.specular_color * m.specular,
                is_near(Vec3(1, 0.5f, 0.04f)));
    EXPECT_EQ(std::tuple(m.metallic, m.roughness, m.base_color.y), std::tuple(0, 1, 0.5f));
    EXPECT_NEAR(first_texture(loaded, TextureSlot::metal_roughness).image->at(0, 0).y, 255 * 0.9,
                0.51);
    EXPECT_TRUE(first_texture(loaded, TextureSlot::specular_color).sampler.srgb);
}

TEST_F(GltfMaterial, MissingMapsDoNotLeaveAGlowingMetal) {
    const LoadedScene loaded =
        with(R"("pbrMetallicRoughness":{"metallicRoughnessTexture":{"index":1}},
        "emissiveFactor":[1,1,1],"emissiveTexture":{"index":1})");
    EXPECT_EQ(first_material(loaded).metallic, 0.0f);
    EXPECT_EQ(first_material(loaded).emission, Vec3(0.0f));
    EXPECT_THAT(loaded.report.warnings, ElementsAre(HasSubstr("'gone.png' is left out")));
}

TEST_F(GltfMaterial, NamesStayPlainText) {
    const LoadedScene loaded = with(R"("name":"\u001b[2J%s\n\u009bé")");
    EXPECT_EQ(loaded.scene->material_names.at(0), " [2J%s   é");
}

}  // namespace
}  // namespace triptych::test
