#pragma once

#include "app/cli/scene_arguments.h"

// The benchmarks of `triptych bench`, each in a file of its own and listed in bench_command.cpp.
// Each opens the scene with open_scene(requested_view(arguments), ...), and prints its results:
// as JSON if the arguments contain "json".

namespace triptych::cli {

ExitStatus bench_paths(const Arguments& arguments);
ExitStatus bench_rays(const Arguments& arguments);
ExitStatus bench_visibility(const Arguments& arguments);

}  // namespace triptych::cli
