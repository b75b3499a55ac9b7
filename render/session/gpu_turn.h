#pragma once

#include "render/backend/settings.h"

namespace triptych {

/// This thread's turn to render on the GPU; for any other path it does nothing. Turns are given in
/// the order asked for. Mapping a PBO waits for a pause between kernels, and two threads that
/// rendered at once would never leave one.
class GpuTurn {
public:
    explicit GpuTurn(Path path);
    ~GpuTurn();
    GpuTurn(const GpuTurn&) = delete;
    GpuTurn& operator=(const GpuTurn&) = delete;

private:
    bool held_;
};

}  // namespace triptych
