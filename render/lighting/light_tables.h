#pragma once

#include "kernels/light/lights.h"
#include "render/core/placement.h"
#include "render/scene/scene_tables.h"

namespace triptych {

/// The tables that sample a scene's own lights.
class LightTables {
public:
    explicit LightTables(const SceneTables& tables);

    /// For kernels wherever `place` puts the tables (see InPlace); pass it through
    /// with_environment().
    template <class Place = InPlace>
    LightsView view(Place&& place = {}) const {
        return {.tree = place(tree_),
                .first_emitter = place(first_emitter_),
                .leaf_of_emitter = place(leaf_of_emitter_),
                .suns = {place(suns_), suns_.size()}};
    }

    /// Adds the environment, and divides the samples among it and the other kinds of light.
    LightsView with_environment(LightsView lights, const EnvironmentView& environment) const;

private:
    void index_emitters(const SceneView& scene);

    std::vector<LightNode> tree_;
    std::vector<uint32_t> first_emitter_;
    std::vector<uint32_t> leaf_of_emitter_;
    std::vector<PunctualLight> suns_;
    float sun_irradiance_ = 0.0f;
    float tree_irradiance_ = 0.0f;  ///< Roughly, at a typical distance within the scene.
};

}  // namespace triptych
