#pragma once

#include "render/bench/path_benchmark.h"
#include "render/session/export/saved_view.h"

// The window lives in a module that the program opens at run time, so that the other commands
// start on machines without OpenGL or X libraries. This is all that the two sides share.

namespace triptych {

struct WindowOptions {
    SavedView view;
    bool interop = true;               ///< Off: GPU frames travel through host memory.
    std::filesystem::path state_file;  ///< If named, it follows what the window shows, as JSON.
};

/// Both functions throw Error.
struct WindowModule {
    /// Returns once the user has closed the window.
    void (*run_viewer)(const WindowOptions& options);

    /// Times interop against the copy, in a hidden window.
    std::vector<PresentRun> (*measure_presenting)(Progress& progress);
};

/// The name under which the module exports its WindowModule.
inline constexpr const char* window_module_symbol = "triptych_window_module";

}  // namespace triptych
