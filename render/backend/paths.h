#pragma once

#include <memory>
#include <string>

#include "render/backend/backend.h"

namespace triptych {

struct PathStatus {
    bool available = false;
    std::string description;  ///< The hardware that it would use, or why it cannot run.
};

/// `path` is not `automatic`. The first call for the GPU starts CUDA.
PathStatus probe_path(Path path);

struct PathChoice {
    Path path = Path::cpu;
    std::string reason;  ///< Why `automatic` passed over the GPU; otherwise empty.
};

/// Settles `automatic`. Throws Error if a named path cannot run.
PathChoice choose_path(Path requested);

/// Throws Error if a named path cannot run.
std::unique_ptr<Backend> make_backend(Path path, Mode mode);

/// Renders a whole picture in one call.
FloatImage render_film(std::shared_ptr<const Scene> scene, const Settings& settings);

}  // namespace triptych
