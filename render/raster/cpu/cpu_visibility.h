#pragma once

#include "render/raster/cpu/draw_tile.h"
#include "render/raster/meshlets.h"

namespace triptych::raster {

/// Draws visibility buffers on the caller's oneTBB arena. Groups of meshlets, not triangles, are
/// binned to tiles, and in batches, so memory does not grow with what is drawn.
class CpuVisibility {
public:
    /// `call.geometry` is that of `meshlets`.
    void draw(const Meshlets& meshlets, const DrawCall& call);

    size_t bytes() const;

private:
    void order_instances(const Meshlets& meshlets, const DrawCall& call);
    void project_batch(const Meshlets& meshlets, const DrawCall& call);
    void draw_batch(const DrawCall& call, bool clears);

    struct InstanceInSight {
        float nearest;
        uint32_t index;
    };

    std::vector<InstanceInSight> instances_;
    std::vector<GroupOnScreen> batch_;
    std::vector<std::vector<uint32_t>> bins_;
};

}  // namespace triptych::raster
