#pragma once

#include <filesystem>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "kernels/core/math.h"
#include "render/core/stopwatch.h"

struct GLFWwindow;

namespace triptych::window {

// Keys, buttons and modifiers are GLFW's. Positions are in the window's coordinates, which on some
// HiDPI screens are coarser than its pixels.
struct KeyPress {
    int key, modifiers;
};
struct ButtonChange {
    int button, modifiers;
    bool down;
};
struct CursorMove {
    Vec2 position;
};
struct Scroll {
    float notches;
};
struct Drop {
    std::vector<std::filesystem::path> files;
};
using InputEvent = std::variant<KeyPress, ButtonChange, CursorMove, Scroll, Drop>;

/// Makes a window's OpenGL context current on this thread for as long as it lives.
class CurrentContext {
public:
    explicit CurrentContext(GLFWwindow* window);
    ~CurrentContext();
    CurrentContext(const CurrentContext&) = delete;
    CurrentContext& operator=(const CurrentContext&) = delete;
};

/// The program's one window, with a current OpenGL 3.3 context. It starts out hidden.
class Window {
public:
    /// Throws Error if there is no display or no OpenGL.
    Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// The size is in pixels, and is cut down to fit the screen.
    void show(glm::ivec2 pixels);
    void hide();
    void set_title(const std::string& title);
    void swap_buffers();
    void close();

    /// Sleeps until something happens or the time is up, and returns whether something did.
    bool wait(Seconds timeout);

    /// Ends a wait(). Any thread may call it.
    static void wake();

    /// In order, and none lost, however slowly frames are drawn.
    std::vector<InputEvent> take_input() { return std::exchange(input_, {}); }

    bool closing() const;
    bool is_held(int key) const;
    Vec2 size() const;
    glm::ivec2 pixels() const;  ///< Zero while minimised.
    float pixels_per_unit() const;
    float content_scale() const;  ///< Pixels for what would be one at 96 per inch.
    Seconds refresh_period() const;
    GLFWwindow* handle() const { return window_.get(); }

    /// A hidden window, whose context another thread may use.
    GLFWwindow* spare_context();

private:
    struct Library {
        Library();
        ~Library();
    };
    struct Destroy {
        void operator()(GLFWwindow* window) const;
    };
    using Handle = std::unique_ptr<GLFWwindow, Destroy>;

    static Handle create();
    static void record(GLFWwindow* window, InputEvent event);
    void listen();

    Library library_;
    Handle window_;
    Handle spare_;
    std::vector<InputEvent> input_;
};

}  // namespace triptych::window
