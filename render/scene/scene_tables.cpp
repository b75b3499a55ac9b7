#include "render/scene/scene_tables.h"

#include <fmt/format.h>

#include <map>

#include "kernels/core/error.h"
#include "kernels/core/ray.h"
#include "render/scene/mipmaps.h"

namespace triptych {
namespace {

/// The inverse transpose up to a positive factor, which exists for a flattening transform too.
glm::mat3 normal_matrix(const glm::dmat3& m, bool mirrored) {
    const glm::dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]),
                               glm::cross(m[0], m[1]));
    const double size =
        glm::length(cofactors[0]) + glm::length(cofactors[1]) + glm::length(cofactors[2]);
    return size > 0.0 ? glm::mat3(cofactors * ((mirrored ? -3.0 : 3.0) / size)) : glm::mat3(1.0f);
}

}  // namespace

SceneTables::SceneTables(std::shared_ptr<const Scene> scene, Mipmaps mipmaps)
    : scene_(std::move(scene)) {
    add_instances();
    index_instances();
    add_materials();
    add_textures(mipmaps);
    InPlace place;
    view_ = view(place, instances_, textures_);
}

void SceneTables::add_instances() {
    const uint64_t total = scene_->count(Topology::triangles);
    if (total >= no_triangle) {
        throw Error(fmt::format("{}: draws {} triangles; the limit is {}", scene_->name, total,
                                no_triangle - 1));
    }
    uint32_t next = 0;
    instances_.reserve(scene_->instances.size());
    for (const Instance& instance : scene_->instances) {
        const Mesh& mesh = scene_->mesh_of(instance);
        const glm::dmat3 linear{glm::mat3(instance.to_world)};
        const bool mirrored = glm::determinant(linear) < 0.0;
        const uint32_t first = next;
        if (mesh.topology == Topology::triangles)
            next += static_cast<uint32_t>(mesh.primitive_count());
        instances_.push_back({.to_world = instance.to_world,
                              .normal_to_world = normal_matrix(linear, mirrored),
                              .material = instance.material,
                              .first_triangle = first,
                              .end_triangle = next,
                              .mirrored = mirrored});
        if (is_layered(scene_->materials[instance.material])) material_set_ = MaterialSet::layered;
    }
}

void SceneTables::index_instances() {
    if (instances_.empty()) return;
    // Enough blocks that most lie within one instance, and need no search.
    constexpr uint64_t blocks_per_instance = 32;
    constexpr uint64_t max_blocks = 1 << 22;
    const uint64_t total = instances_.back().end_triangle;
    const uint64_t wanted = std::min(blocks_per_instance * instances_.size(), max_blocks);
    while ((total >> block_shift_) > wanted) ++block_shift_;

    uint32_t instance = 0;
    for (uint64_t block = 0; block <= (total >> block_shift_) + 1; ++block) {
        while (instance + 1 < instances_.size() &&
               instances_[instance].end_triangle <= block << block_shift_) {
            ++instance;
        }
        instance_of_block_.push_back(instance);
    }
}

void SceneTables::add_materials() {
    std::map<float, uint32_t> table_of_ior;
    for (const Material& material : scene_->materials) {
        MaterialView& view = materials_.emplace_back(MaterialView{material});
        for (size_t slot = 0; slot < material.maps.size(); ++slot) {
            if (material.maps[slot].bound()) view.bound_maps |= 1u << slot;
        }
        has_anisotropy_ |= material.anisotropy > 0.0f;
        has_sheen_ |= max_component(material.sheen_color) > 0.0f;
        if (!(material.solid && material.transmission > 0.0f && material.ior > 1.0f)) continue;
        const auto [entry, is_new] = table_of_ior.try_emplace(material.ior, glass_tables_.size());
        if (is_new) {
            const std::vector<float> tables = glass_albedo_tables(material.ior);
            glass_tables_.insert(glass_tables_.end(), tables.begin(), tables.end());
        }
        view.glass_table = entry->second;
    }
}

void SceneTables::add_textures(Mipmaps mipmaps) {
    std::map<std::pair<const ByteImage*, bool>, const MipChain*> chains;
    for (const Texture& texture : scene_->textures) {
        const ByteImage& image = *texture.image;
        TextureView& view = textures_.emplace_back(TextureView{.texels = image.pixels.data(),
                                                               .width = image.width,
                                                               .height = image.height,
                                                               .sampler = texture.sampler});
        if (mipmaps == Mipmaps::no) continue;
        const MipChain*& chain = chains[{&image, texture.sampler.srgb}];
        if (!chain) {
            MipChain& made = *mip_chains_.emplace_back(std::make_unique<MipChain>());
            made.smaller = make_mipmaps(image, texture.sampler.srgb);
            made.levels.push_back(image.pixels.data());
            for (const ByteImage& level : made.smaller) made.levels.push_back(level.pixels.data());
            chain = &made;
        }
        view.levels = chain->levels.data();
        view.level_count = static_cast<uint32_t>(chain->levels.size());
    }
}

}  // namespace triptych
