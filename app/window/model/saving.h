#pragma once

#include "app/window/model/viewer.h"

// Files go to the working folder, under the scene's name and the first free number. They are
// written in the background, and a notice says how it went.

namespace triptych::window {

/// The picture as the window shows it.
void save_screenshot(Viewer& viewer);

/// The whole window, with the panel.
void save_window_shot(Viewer& viewer, ByteImage pixels);

/// Renders the view afresh, as Viewer::export_options say.
void export_picture(Viewer& viewer);

void save_view(Viewer& viewer);
void find_saved_views(Viewer& viewer);

/// The benchmark's report, as JSON and as CSV.
void save_report(Viewer& viewer);

}  // namespace triptych::window
