#include "tests/peers/mesa/context.h"

#include <GL/glcorearb.h>
#include <dlfcn.h>

#include <array>
#include <cstdlib>

namespace triptych::test {
namespace {

// The few names that are needed from EGL, whose header is not among the dependencies.
constexpr unsigned surfaceless_platform = 0x31dd, opengl_api = 0x30a2;
constexpr int major_version = 0x3098, minor_version = 0x30fb, end_of_list = 0x3038;

template <class Result, class... Parameters>
Result egl(const char* name, Parameters... arguments) {
    return reinterpret_cast<Result (*)(Parameters...)>(gl_function(name))(arguments...);
}

std::string open_context() {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "/usr/share/glvnd/egl_vendor.d/50_mesa.json", 0);
    if (!gl_function("eglGetPlatformDisplay")) return {};
    void* const none = nullptr;
    void* display = egl<void*>("eglGetPlatformDisplay", surfaceless_platform, none, none);
    if (!display || !egl<unsigned>("eglInitialize", display, none, none)) return {};
    egl<unsigned>("eglBindAPI", opengl_api);
    const std::array attributes{major_version, 4, minor_version, 5, end_of_list};
    void* context = egl<void*>("eglCreateContext", display, none, none, attributes.data());
    if (!context || !egl<unsigned>("eglMakeCurrent", display, none, none, context)) return {};
    const auto text = [](GLenum name) {
        return std::string(egl<const char*>("glGetString", name));
    };
    return text(GL_RENDERER) + ", OpenGL " + text(GL_VERSION);
}

}  // namespace

void* gl_function(const char* name) {
    static void* const library = dlopen("libEGL.so.1", RTLD_NOW);
    if (!library) return nullptr;
    return reinterpret_cast<void* (*)(const char*)>(dlsym(library, "eglGetProcAddress"))(name);
}

std::string start_llvmpipe() {
    static const std::string name = open_context();
    return name;
}

}  // namespace triptych::test
