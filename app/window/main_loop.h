#pragma once

#include "app/window_module.h"

namespace triptych::window {

/// Opens the window and returns when the user closes it. Throws Error if it cannot start, or if
/// the first scene cannot be loaded.
void run_viewer(const WindowOptions& options);

}  // namespace triptych::window
