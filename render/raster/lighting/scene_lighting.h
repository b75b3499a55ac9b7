#pragma once

#include "render/raster/lighting/prepared_environment.h"
#include "render/raster/lighting/shadow_maps.h"
#include "render/raster/lighting/voxels.h"

namespace triptych::raster {

/// Derives a frame's Lighting from the scene and the settings, and keeps each part for as long as
/// it stays valid. A moving camera invalidates next to nothing.
class SceneLighting {
public:
    explicit SceneLighting(Processor& processor) : processor_(processor) {}

    /// Both must stay alive.
    void set_scene(const SceneTables& tables, const Meshlets& meshlets);

    /// Throws Error if the environment cannot be read.
    void set_environment(const EnvironmentSource& source);

    /// `call` has the scene and the geometry.
    Lighting prepare(const Settings& settings, const DrawCall& call, const CameraView& camera);

    size_t bytes() const;

private:
    void bake_volume(const EnvironmentView& backdrop, std::span<const Lamp> lamps);

    Processor& processor_;
    const SceneTables* tables_ = nullptr;
    const Meshlets* meshlets_ = nullptr;
    std::vector<Lamp> scene_lamps_;
    EnvironmentCache environment_;
    std::optional<PreparedEnvironment> prepared_;
    bool environment_placed_ = false;
    std::optional<Voxels> voxels_;
    LightVolume volume_;
    EnvironmentView baked_for_;
    ShadowMaps shadow_maps_;
    std::vector<Lamp> placed_lamps_;

    Array<Vec4> backdrop_texels_;
    Array<uint32_t> blurred_words_;
    Array<Probe> probes_;
    Array<uint32_t> walls_;
    Array<Lamp> lamps_;
};

}  // namespace triptych::raster
