#include "app/cli/window_loader.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>

namespace triptych::cli {

bool has_display() {
    const auto is_set = [](const char* name) {
        const char* value = std::getenv(name);
        return value != nullptr && *value != '\0';
    };
    return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
}

const WindowModule& window_module() {
    // It is found through the program's run path, in the build tree and once installed.
    void* library = dlopen("libtriptych_window.so", RTLD_NOW | RTLD_LOCAL);
    const void* module = library != nullptr ? dlsym(library, window_module_symbol) : nullptr;
    if (module == nullptr) {
        throw Error(fmt::format("the window cannot start ({}); triptych render needs no window",
                                dlerror()));
    }
    return *static_cast<const WindowModule*>(module);
}

}  // namespace triptych::cli
