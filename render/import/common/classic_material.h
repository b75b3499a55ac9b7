#pragma once

#include "render/import/common/textures.h"

namespace triptych {

enum class ClassicMap : uint8_t {
    diffuse,
    specular,
    emission,
    opacity,
    bump,  ///< Heights if it is grey, else normals.
    roughness,
    metallic,
    occlusion,
    sheen
};

struct MapSource {
    std::string label;  ///< Maps with the same label share one image.
    std::function<ByteImage()> decode;
    TextureSampler sampler;
    glm::mat3x2 uv_transform{1.0f};
    uint32_t uv_set = 0;
    float strength = 1.0f;  ///< Of a bump map.
};

/// A Phong material, perhaps with physically based additions, as MTL and FBX describe one.
struct ClassicMaterial {
    std::string name;
    std::optional<Vec3> diffuse;
    Vec3 specular{0.0f};
    std::optional<Vec3> emission;
    float opacity = 1.0f;
    std::optional<float> shininess;  ///< The Phong exponent.
    std::optional<float> roughness;  ///< Takes precedence over it.
    std::optional<float> metallic;
    Material rest;  ///< What needs no conversion: index of refraction, transmission, layers.
    std::map<ClassicMap, MapSource> maps;
};

/// For a model that names no material: matte light grey, or white under vertex colours.
Material neutral_material(bool vertex_colors);

/// A texture file, looked for around the model.
MapSource map_from_file(std::vector<std::string> spellings, const std::filesystem::path& folder,
                        ImportContext& context);

/// Decodes their textures in parallel, and appends them to the model's materials in order.
void add_classic_materials(Model& model, std::span<const ClassicMaterial> materials,
                           ImportContext& context);

}  // namespace triptych
