#include "render/import/assimp/assimp_materials.h"

#include "render/image/image_file.h"

namespace triptych {
namespace {

/// Where two kinds fill one map, the first is preferred.
constexpr std::array<std::pair<aiTextureType, ClassicMap>, 14> map_kinds{{
    {aiTextureType_BASE_COLOR, ClassicMap::diffuse},
    {aiTextureType_DIFFUSE, ClassicMap::diffuse},
    {aiTextureType_SPECULAR, ClassicMap::specular},
    {aiTextureType_EMISSION_COLOR, ClassicMap::emission},
    {aiTextureType_EMISSIVE, ClassicMap::emission},
    {aiTextureType_OPACITY, ClassicMap::opacity},
    {aiTextureType_NORMAL_CAMERA, ClassicMap::bump},
    {aiTextureType_NORMALS, ClassicMap::bump},
    {aiTextureType_HEIGHT, ClassicMap::bump},
    {aiTextureType_DIFFUSE_ROUGHNESS, ClassicMap::roughness},
    {aiTextureType_METALNESS, ClassicMap::metallic},
    {aiTextureType_AMBIENT_OCCLUSION, ClassicMap::occlusion},
    {aiTextureType_LIGHTMAP, ClassicMap::occlusion},
    {aiTextureType_SHEEN, ClassicMap::sheen},
}};

ByteImage decode_embedded(const aiTexture& texture) {
    if (!texture.pcData || texture.mWidth == 0) throw Error("the embedded image is empty");
    if (texture.mHeight == 0) {
        return decode_byte_image({reinterpret_cast<const char*>(texture.pcData), texture.mWidth});
    }
    if (std::max(texture.mWidth, texture.mHeight) > max_image_side) throw Error("it is too large");
    ByteImage image(texture.mWidth, texture.mHeight);
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        const aiTexel texel = texture.pcData[i];
        image.pixels[i] = {texel.r, texel.g, texel.b, texel.a};
    }
    return image;
}

std::optional<MapSource> map_of(const aiScene& scene, const aiMaterial& material,
                                aiTextureType type, ImportContext& context) {
    aiString path;
    unsigned uv_set = 0;
    std::array<aiTextureMapMode, 3> modes{};
    if (material.GetTexture(type, 0, &path, nullptr, &uv_set, nullptr, nullptr, modes.data()) !=
            aiReturn_SUCCESS ||
        path.length == 0) {
        return std::nullopt;
    }
    MapSource map = map_from_file({path.C_Str()}, context.file().parent_path(), context);
    if (const aiTexture* embedded = scene.GetEmbeddedTexture(path.C_Str())) {
        map.label = fmt::format("embedded image {}", path.C_Str());
        map.decode = [embedded] { return decode_embedded(*embedded); };
    }
    const auto wrap = [](aiTextureMapMode mode) {
        if (mode == aiTextureMapMode_Mirror) return Wrap::mirror;
        return mode == aiTextureMapMode_Wrap ? Wrap::repeat : Wrap::clamp;
    };
    map.sampler = {wrap(modes[0]), wrap(modes[1])};
    map.uv_set = uv_set == 1 ? 1 : 0;
    return map;
}

ClassicMaterial convert(const aiScene& scene, const aiMaterial& source, ImportContext& context) {
    const auto color = [&](const char* key, unsigned type, unsigned index) -> std::optional<Vec3> {
        aiColor3D value;
        if (source.Get(key, type, index, value) != aiReturn_SUCCESS) return std::nullopt;
        return Vec3(value.r, value.g, value.b);
    };
    const auto number = [&](const char* key, unsigned type,
                            unsigned index) -> std::optional<float> {
        ai_real value = 0;
        if (source.Get(key, type, index, value) != aiReturn_SUCCESS) return std::nullopt;
        return value;
    };
    ClassicMaterial m{.name = source.GetName().C_Str(),
                      .diffuse = color(AI_MATKEY_BASE_COLOR),
                      .specular = color(AI_MATKEY_COLOR_SPECULAR).value_or(Vec3(0.0f)),
                      .emission = color(AI_MATKEY_COLOR_EMISSIVE),
                      .opacity = number(AI_MATKEY_OPACITY).value_or(1.0f),
                      .shininess = number(AI_MATKEY_SHININESS),
                      .roughness = number(AI_MATKEY_ROUGHNESS_FACTOR),
                      .metallic = number(AI_MATKEY_METALLIC_FACTOR)};
    if (!m.diffuse) m.diffuse = color(AI_MATKEY_COLOR_DIFFUSE);
    // FBX's roughness is derived from the exponent, and falls below zero for a large one.
    if (m.shininess && m.roughness && *m.roughness <= 0.0f) m.roughness.reset();
    for (const auto& [type, kind] : map_kinds) {
        if (auto map = map_of(scene, source, type, context)) m.maps.emplace(kind, std::move(*map));
    }
    // In these formats a texture replaces the colour instead of tinting it.
    if (m.maps.contains(ClassicMap::diffuse)) m.diffuse.reset();
    if (m.opacity <= 0.0f) {
        context.warn("materials without any opacity are drawn opaque: exporters often invert it");
        m.opacity = 1.0f;
    }
    return m;
}

}  // namespace

std::vector<ClassicMaterial> materials_of(const aiScene& scene, ImportContext& context) {
    std::vector<ClassicMaterial> materials;
    for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
        materials.push_back(convert(scene, *material, context));
    }
    return materials;
}

}  // namespace triptych
