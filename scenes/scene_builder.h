#pragma once

#include "render/scene/scene.h"

namespace triptych {

/// Scaled, turned about +Y, then moved.
Affine placed(Vec3 position, Vec3 scale = Vec3(1.0f), float turn_degrees = 0.0f);

Material lambertian(Vec3 albedo, Vec3 emission = Vec3(0.0f));
Material plastic(Vec3 color, float roughness);
Material metal(Vec3 color, float roughness);
Material glass(float roughness, float ior = 1.5f);

/// Assembles a scene in code, keeping its bounds.
class SceneBuilder {
public:
    explicit SceneBuilder(std::string name) { scene_.name = std::move(name); }

    uint32_t add_mesh(Mesh mesh);
    uint32_t add_material(std::string name, const Material& material);
    TextureBinding add_texture(ByteImage image, TextureSampler sampler);
    void add_instance(uint32_t mesh, uint32_t material, const Affine& to_world);

    /// One mesh with a material of its own.
    void add(const std::string& name, Mesh mesh, const Material& material,
             const Affine& to_world = Affine(1.0f));

    void add_light(const PunctualLight& light) { scene_.lights.push_back(light); }
    void add_camera(const Camera& camera) { scene_.cameras.push_back({"default", camera}); }

    Scene finish() { return std::move(scene_); }
    std::shared_ptr<const Scene> share() { return std::make_shared<const Scene>(finish()); }

private:
    Scene scene_;
    std::vector<Box> mesh_bounds_;
};

}  // namespace triptych
