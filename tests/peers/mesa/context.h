#pragma once

#include <string>

namespace triptych::test {

/// Makes an OpenGL context of Mesa's llvmpipe current on this thread, with no window or display.
/// Returns its name and version, or nothing if Mesa's EGL is not installed.
std::string start_llvmpipe();

void* gl_function(const char* name);

}  // namespace triptych::test
