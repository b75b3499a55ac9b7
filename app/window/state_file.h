#pragma once

#include "app/window/model/viewer.h"

namespace triptych::window {

/// Describes the frame just drawn as JSON, for scripts and tests that drive the window.
void write_state(const Viewer& viewer, uint64_t frames_drawn, const std::filesystem::path& file);

}  // namespace triptych::window
