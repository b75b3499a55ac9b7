#include "app/window/main_loop.h"
#include "app/window/platform/window.h"
#include "app/window/present/present_benchmark.h"

namespace triptych::window {
namespace {

std::vector<PresentRun> measure_in_hidden_window(Progress& progress) {
    const Window hidden;
    return measure_presenting(progress);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const WindowModule triptych_window_module{
    run_viewer, measure_in_hidden_window};

}  // namespace triptych::window
