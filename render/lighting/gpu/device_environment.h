#pragma once

#include "kernels/cuda/arena.h"
#include "render/lighting/environment_map.h"

namespace triptych {

/// A copy of an environment map on the GPU.
class DeviceEnvironment {
public:
    explicit DeviceEnvironment(const EnvironmentMap& map) : view_(map.view(arena_)) {}

    /// Pass it through oriented().
    const EnvironmentView& view() const { return view_; }
    size_t bytes() const { return arena_.bytes(); }

private:
    cuda::Arena arena_{size_t{1} << 16};
    EnvironmentView view_;
};

}  // namespace triptych
