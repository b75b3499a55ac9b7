#pragma once

#include "app/window_module.h"

namespace triptych::cli {

/// Whether an X or Wayland display is named in the environment.
bool has_display();

/// Opens the module, which then stays loaded. Throws Error.
const WindowModule& window_module();

}  // namespace triptych::cli
