#pragma once

#include "render/scene/scene.h"

namespace triptych {

/// The triangles that one tree over the whole scene would store beyond twice the unique ones. One
/// tree traces fastest, so tracers keep a tree for each mesh only where this is large.
inline uint64_t flattening_cost(const Scene& scene) {
    uint64_t allowed = 0;
    for (const auto& mesh : scene.meshes) allowed += 2 * mesh->primitive_count();
    const uint64_t drawn = scene.count(Topology::triangles);
    return drawn > allowed ? drawn - allowed : 0;
}

}  // namespace triptych
