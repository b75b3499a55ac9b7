#include "scenes/scene_builder.h"

#include "render/scene/bounds.h"

namespace triptych {

Affine placed(Vec3 position, Vec3 scale, float turn_degrees) {
    const float c = std::cos(glm::radians(turn_degrees));
    const float s = std::sin(glm::radians(turn_degrees));
    return {Vec3(c, 0, -s) * scale.x, Vec3(0, scale.y, 0), Vec3(s, 0, c) * scale.z, position};
}

Material lambertian(Vec3 albedo, Vec3 emission) {
    return {.base_color = Vec4(albedo, 1.0f), .emission = emission, .specular = 0.0f};
}

Material plastic(Vec3 color, float roughness) {
    return {.base_color = Vec4(color, 1.0f), .roughness = roughness};
}

Material metal(Vec3 color, float roughness) {
    return {.base_color = Vec4(color, 1.0f), .metallic = 1.0f, .roughness = roughness};
}

Material glass(float roughness, float ior) {
    return {
        .roughness = roughness, .solid = true, .ior = ior, .transmission = 1.0f, .thickness = 1.0f};
}

uint32_t SceneBuilder::add_mesh(Mesh mesh) {
    mesh_bounds_.push_back(bounds_of(mesh.positions));
    scene_.meshes.push_back(std::make_shared<const Mesh>(std::move(mesh)));
    return static_cast<uint32_t>(scene_.meshes.size() - 1);
}

uint32_t SceneBuilder::add_material(std::string name, const Material& material) {
    scene_.materials.push_back(material);
    scene_.material_names.push_back(std::move(name));
    return static_cast<uint32_t>(scene_.materials.size() - 1);
}

TextureBinding SceneBuilder::add_texture(ByteImage image, TextureSampler sampler) {
    scene_.textures.push_back({std::make_shared<const ByteImage>(std::move(image)), sampler});
    return {.texture = static_cast<int32_t>(scene_.textures.size() - 1)};
}

void SceneBuilder::add_instance(uint32_t mesh, uint32_t material, const Affine& to_world) {
    scene_.instances.push_back({mesh, material, to_world});
    const Box& bounds = mesh_bounds_[mesh];
    if (bounds.empty()) return;
    for (int i = 0; i < 8; ++i) {
        const Vec3 corner = glm::mix(bounds.lower, bounds.upper, glm::bvec3(i & 1, i & 2, i & 4));
        scene_.bounds.grow(transform_point(to_world, corner));
    }
}

void SceneBuilder::add(const std::string& name, Mesh mesh, const Material& material,
                       const Affine& to_world) {
    mesh.name = name;
    const uint32_t mesh_index = add_mesh(std::move(mesh));
    add_instance(mesh_index, add_material(name, material), to_world);
}

}  // namespace triptych
