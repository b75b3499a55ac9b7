#include "render/raster/lighting/scene_lighting.h"

#include <tbb/parallel_invoke.h>

#include "render/raster/lighting/bake_probes.h"
#include "render/raster/lighting/filter_probes.h"
#include "render/raster/lighting/lamps.h"

namespace triptych::raster {

void SceneLighting::set_scene(const SceneTables& tables, const Meshlets& meshlets) {
    tables_ = &tables;
    meshlets_ = &meshlets;
    environment_.set_scene(tables.scene());
    scene_lamps_ = find_lamps(tables);
    voxels_.reset();
    volume_ = {};
    shadow_maps_.forget();
}

void SceneLighting::set_environment(const EnvironmentSource& source) {
    if (!environment_.update(source)) return;
    prepared_.reset();
    environment_placed_ = false;
    volume_ = {};
}

Lighting SceneLighting::prepare(const Settings& settings, const DrawCall& call,
                                const CameraView& camera) {
    const Box& bounds = tables_->scene().bounds;
    const bool has_surfaces = tables_->view().triangle_count > 0 && bounds.diagonal() > 0.0f;
    const bool has_volume = settings.raster.ambient_occlusion && has_surfaces;
    if (!prepared_ || (has_volume && !voxels_)) {
        tbb::parallel_invoke(
            [&] {
                if (!prepared_) prepared_.emplace(environment_.map());
            },
            [&] {
                if (has_volume && !voxels_) voxels_.emplace(*tables_, *meshlets_, scene_lamps_);
            });
    }
    if (!environment_placed_) {
        backdrop_texels_.assign(processor_, environment_.map().image().pixels);
        blurred_words_.assign(processor_, prepared_->words());
        environment_placed_ = true;
    }
    EnvironmentView backdrop = oriented(environment_.map().view(), settings);
    backdrop.texels = backdrop_texels_.data();

    std::vector<Lamp> lamps = scene_lamps_;
    if (const std::optional<Sun>& sun = prepared_->sun(); sun && backdrop.strength > 0.0f) {
        lamps.insert(lamps.begin(), {.light = {.kind = LightKind::directional,
                                               .direction = -sun->direction * backdrop.world_to_map,
                                               .intensity = sun->irradiance * backdrop.strength},
                                     .radius = sun->radius});
    }
    if (has_volume) bake_volume(backdrop, lamps);
    if (settings.raster.shadows && has_surfaces)
        shadow_maps_.update(processor_, call, bounds, camera, lamps);
    if (lamps != placed_lamps_) {
        lamps_.assign(processor_, lamps);
        placed_lamps_ = lamps;
    }
    return {.backdrop = backdrop,
            .environment = prepared_->view(blurred_words_.data(), backdrop),
            .volume = has_volume ? volume_ : LightVolume(),
            .lamps = {lamps_.data(), lamps.size()}};
}

void SceneLighting::bake_volume(const EnvironmentView& backdrop, std::span<const Lamp> lamps) {
    if (volume_.probes && baked_for_.world_to_map == backdrop.world_to_map &&
        baked_for_.strength == backdrop.strength)
        return;
    const BakedProbes baked =
        bake_probes(*voxels_, prepared_->view(prepared_->words().data(), backdrop), lamps);
    volume_ = {
        .probes = probes_.assign(processor_, baked.probes),
        .walls = walls_.assign(processor_, outer_walls(*voxels_, baked.open_sky.w, baked.probes)),
        .size = voxels_->size,
        .origin = voxels_->origin,
        .spacing = voxels_->spacing,
        .open_sky = baked.open_sky};
    baked_for_ = backdrop;
}

size_t SceneLighting::bytes() const {
    return backdrop_texels_.bytes() + blurred_words_.bytes() + probes_.bytes() + walls_.bytes() +
           lamps_.bytes() + shadow_maps_.bytes();
}

}  // namespace triptych::raster
