#pragma once

#include "kernels/material/inputs.h"
#include "render/core/placement.h"
#include "render/scene/albedo_tables.h"
#include "render/scene/scene.h"

namespace triptych {

enum class Mipmaps : uint8_t { no, yes };

/// Everything that kernels read about a scene, derived once and kept on the host. Instances,
/// materials and textures keep the scene's indices.
class SceneTables {
public:
    /// Throws Error if the scene draws more triangles than 32 bits can number.
    SceneTables(std::shared_ptr<const Scene> scene, Mipmaps mipmaps);
    SceneTables(const SceneTables&) = delete;
    SceneTables& operator=(const SceneTables&) = delete;

    const Scene& scene() const { return *scene_; }

    /// For kernels on the CPU.
    const SceneView& view() const { return view_; }

    /// The smallest set of kernels that can shade every material drawn.
    MaterialSet material_set() const { return material_set_; }

    /// For kernels wherever `place` puts the tables (see InPlace). `instances` and `textures`
    /// receive tables made for that place, and must live as long as `place` needs them.
    template <class Place>
    SceneView view(Place& place, std::vector<InstanceView>& instances,
                   const std::vector<TextureView>& textures) const {
        std::vector<MeshView> meshes;
        meshes.reserve(scene_->meshes.size());
        for (const auto& mesh : scene_->meshes) {
            meshes.push_back({place(mesh->indices), place(mesh->positions), place(mesh->normals),
                              place(mesh->tangents), place(mesh->uvs[0]), place(mesh->uvs[1]),
                              place(mesh->colors)});
        }
        for (size_t i = 0; i < instances.size(); ++i) {
            instances[i].mesh = meshes[scene_->instances[i].mesh];
        }
        return {
            .instances = {place(instances), instances.size()},
            .materials = {place(materials_), materials_.size()},
            .textures = {place(textures), textures.size()},
            .lights = {place(scene_->lights), scene_->lights.size()},
            .albedo = {place(ggx_albedo_table()), place(ggx_mean_albedo_table()),
                       has_anisotropy_ ? place(anisotropic_ggx_albedo_tables()) : nullptr,
                       has_anisotropy_ ? place(anisotropic_ggx_mean_albedo_table()) : nullptr,
                       has_sheen_ ? place(sheen_albedo_table()) : nullptr, place(glass_tables_)},
            .triangle_count = instances.empty() ? 0 : instances.back().end_triangle,
            .instance_of_block = place(instance_of_block_),
            .block_shift = block_shift_};
    }

private:
    struct MipChain {
        std::vector<ByteImage> smaller;
        std::vector<const Rgba8*> levels;
    };

    void add_instances();
    void index_instances();
    void add_materials();
    void add_textures(Mipmaps mipmaps);

    std::shared_ptr<const Scene> scene_;
    std::vector<InstanceView> instances_;
    std::vector<uint32_t> instance_of_block_;
    uint32_t block_shift_ = 0;
    std::vector<MaterialView> materials_;
    std::vector<float> glass_tables_;
    MaterialSet material_set_ = MaterialSet::basic;
    bool has_sheen_ = false;
    bool has_anisotropy_ = false;
    std::vector<std::unique_ptr<MipChain>> mip_chains_;
    std::vector<TextureView> textures_;
    SceneView view_;
};

}  // namespace triptych
