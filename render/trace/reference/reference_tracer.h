#pragma once

#include "render/backend/host_film.h"
#include "render/lighting/environment_map.h"
#include "render/scene/scene_tables.h"
#include "render/trace/reference/integrator.h"
#include "render/trace/tile_schedule.h"

namespace triptych {

/// The reference path in trace mode: one thread, one path at a time.
class ReferenceTracer final : public Backend {
public:
    void set_scene(std::shared_ptr<const Scene> scene) override;
    void restart(const Settings& settings) override;
    void advance(Seconds budget) override { trace(budget, false); }
    bool advance_to_whole_sample(Seconds budget) override {
        trace(budget, true);
        return schedule_.between_passes();
    }
    void resolve(const Display& display, PixelTarget target) override {
        film_.resolve(display, target);
    }
    FloatImage read_film() override { return film_.read(); }
    Statistics statistics() const override;

    /// One sample of one pixel, bounce by bounce. Call restart() first; the film is not touched.
    std::vector<reference::PathVertex> list_path(uint32_t x, uint32_t y, uint32_t sample);

private:
    void trace(Seconds budget, bool one_pass);
    void render(const TileJob& job);

    std::optional<SceneTables> tables_;
    std::optional<reference::Integrator> integrator_;
    EnvironmentCache environment_;
    HostFilm film_;
    TileSchedule schedule_;
    uint32_t first_sample_ = 0;
    uint64_t rays_at_restart_ = 0;
    double build_milliseconds_ = 0.0;
};

}  // namespace triptych
