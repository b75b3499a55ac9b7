#pragma once

#include <mutex>

#include "render/backend/backend.h"

namespace triptych {

/// One bounce of a path that starts at the camera.
struct Bounce {
    std::string surface;  ///< The material's name, or empty where the path leaves the scene.
    bool escapes = false;
    bool transmitted = false;
    DVec3 position{0.0};    ///< In the file's coordinates; a direction if it escapes.
    Vec3 throughput{1.0f};  ///< On arrival.
    Vec3 radiance{0.0f};    ///< What this bounce added to the pixel.
};

/// Lists paths as the reference tracer follows them, and keeps that tracer between calls. Any
/// thread may use it.
class PixelPathLister {
public:
    std::vector<Bounce> list(const std::shared_ptr<const Scene>& scene, Settings settings,
                             glm::uvec2 pixel, uint32_t sample);

private:
    std::mutex mutex_;
    std::shared_ptr<const Scene> scene_;
    std::unique_ptr<Backend> tracer_;
};

}  // namespace triptych
