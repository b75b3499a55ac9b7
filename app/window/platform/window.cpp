#include "app/window/platform/window.h"

#include <GLFW/glfw3.h>
#include <glad/glad.h>

#include <atomic>
#include <cstdlib>

#include "kernels/core/error.h"

namespace triptych::window {
namespace {

std::atomic<bool> something_happened{false};

[[noreturn]] void fail(const std::string& what) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    throw Error(what + (cause != nullptr ? " (" + std::string(cause) + ")" : "") +
                "; triptych render needs no window");
}

/// GLFW names keys by their place on a US keyboard, but shortcuts go by the letter on the key.
int by_letter(int key) {
    const char* name = key == GLFW_KEY_UNKNOWN ? nullptr : glfwGetKeyName(key, 0);
    const bool is_letter = name != nullptr && name[0] >= 'a' && name[0] <= 'z';
    return is_letter ? GLFW_KEY_A + (name[0] - 'a') : key;
}

}  // namespace

CurrentContext::CurrentContext(GLFWwindow* window) {
    glfwMakeContextCurrent(window);
}

CurrentContext::~CurrentContext() {
    glfwMakeContextCurrent(nullptr);
}

Window::Library::Library() {
    // Otherwise GLFW tries Wayland first, whose library complains on stderr.
    if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    if (glfwInit() == GLFW_FALSE) fail("the display cannot be opened");
}

Window::Library::~Library() {
    glfwTerminate();
}

void Window::Destroy::operator()(GLFWwindow* window) const {
    glfwDestroyWindow(window);
}

Window::Handle Window::create() {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "triptych");
    Handle window(glfwCreateWindow(64, 64, "Triptych", nullptr, nullptr));
    if (!window) fail("there is no OpenGL 3.3 on this display");
    return window;
}

Window::Window() : window_(create()) {
    glfwMakeContextCurrent(handle());
    if (gladLoadGLLoader(reinterpret_cast<GLADloadproc>(glfwGetProcAddress)) == 0)
        fail("OpenGL cannot be loaded");
    glfwSwapInterval(1);
    listen();
}

void Window::record(GLFWwindow* window, InputEvent event) {
    static_cast<Window*>(glfwGetWindowUserPointer(window))->input_.push_back(std::move(event));
    something_happened = true;
}

void Window::listen() {
    glfwSetWindowUserPointer(handle(), this);
    glfwSetKeyCallback(handle(), [](GLFWwindow* window, int key, int, int action, int modifiers) {
        if (action == GLFW_PRESS) record(window, KeyPress{by_letter(key), modifiers});
        something_happened = true;
    });
    glfwSetMouseButtonCallback(handle(), [](GLFWwindow* window, int button, int action, int mods) {
        record(window, ButtonChange{button, mods, action == GLFW_PRESS});
    });
    glfwSetCursorPosCallback(handle(), [](GLFWwindow* window, double x, double y) {
        record(window, CursorMove{Vec2(x, y)});
    });
    glfwSetScrollCallback(handle(), [](GLFWwindow* window, double, double notches) {
        record(window, Scroll{static_cast<float>(notches)});
    });
    glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** names) {
        record(window, Drop{{names, names + count}});
    });
    const auto redraw = [](GLFWwindow*, auto...) { something_happened = true; };
    glfwSetFramebufferSizeCallback(handle(), redraw);
    glfwSetWindowContentScaleCallback(handle(), redraw);
    glfwSetWindowRefreshCallback(handle(), redraw);
    glfwSetWindowIconifyCallback(handle(), redraw);
    glfwSetWindowFocusCallback(handle(), redraw);
    glfwSetCursorEnterCallback(handle(), redraw);
}

void Window::show(glm::ivec2 pixels) {
    glm::ivec2 size(Vec2(pixels) / pixels_per_unit());
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glm::ivec2 room(0);
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
        if (room.x > 0 && room.y > 0) size = glm::min(size, room);
    }
    glfwSetWindowSize(handle(), size.x, size.y);
    glfwShowWindow(handle());
}

void Window::hide() {
    glfwHideWindow(handle());
}

void Window::set_title(const std::string& title) {
    glfwSetWindowTitle(handle(), title.c_str());
}

void Window::swap_buffers() {
    glfwSwapBuffers(handle());
}

void Window::close() {
    glfwSetWindowShouldClose(handle(), GLFW_TRUE);
}

bool Window::wait(Seconds timeout) {
    if (timeout > Seconds(0.0) && !something_happened) {
        glfwWaitEventsTimeout(timeout.count());
    } else {
        glfwPollEvents();
    }
    return something_happened.exchange(false);
}

void Window::wake() {
    something_happened = true;
    glfwPostEmptyEvent();
}

bool Window::closing() const {
    return glfwWindowShouldClose(handle()) == GLFW_TRUE;
}

bool Window::is_held(int key) const {
    return glfwGetKey(handle(), key) == GLFW_PRESS;
}

Vec2 Window::size() const {
    glm::ivec2 size(0);
    glfwGetWindowSize(handle(), &size.x, &size.y);
    return size;
}

glm::ivec2 Window::pixels() const {
    glm::ivec2 size(0);
    if (glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_FALSE)
        glfwGetFramebufferSize(handle(), &size.x, &size.y);
    return size;
}

float Window::pixels_per_unit() const {
    const auto width = static_cast<float>(pixels().x);
    const float units = size().x;
    return width > 0.0f && units > 0.0f ? width / units : 1.0f;
}

float Window::content_scale() const {
    float scale = 1.0f;
    glfwGetWindowContentScale(handle(), &scale, nullptr);
    return scale;
}

Seconds Window::refresh_period() const {
    constexpr int slowest_hertz = 60;
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
    return Seconds(1.0 / std::max(slowest_hertz, mode != nullptr ? mode->refreshRate : 0));
}

GLFWwindow* Window::spare_context() {
    if (!spare_) spare_ = create();
    return spare_.get();
}

}  // namespace triptych::window
