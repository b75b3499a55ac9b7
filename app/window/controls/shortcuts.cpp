#include "app/window/controls/shortcuts.h"

#include <GLFW/glfw3.h>

#include <algorithm>

#include "app/window/model/opening.h"
#include "app/window/model/saving.h"
#include "render/session/navigation/camera_moves.h"

namespace triptych::window {
namespace {

constexpr int control = GLFW_MOD_CONTROL;
constexpr int shift = GLFW_MOD_SHIFT;

template <Side From, bool Opposite>
void look_from(Viewer& viewer) {
    viewer.settings.camera = view_from(viewer.settings.camera, viewer.settings.up, From, Opposite);
}

template <Path Chosen>
void use_path(Viewer& viewer) {
    viewer.settings.path = Chosen;
}

template <bool Viewer::* Flag>
void toggle(Viewer& viewer) {
    viewer.*Flag = !(viewer.*Flag);
}

template <int Tenths>
void resize_text(Viewer& viewer) {
    float& scale = viewer.preferences.text_scale;
    scale = std::clamp(std::round(10 * scale + Tenths) / 10, min_text_scale, max_text_scale);
}

void toggle_projection(Viewer& viewer) {
    viewer.settings.camera.orthographic = !viewer.settings.camera.orthographic;
}

void toggle_mode(Viewer& viewer) {
    viewer.set_mode(viewer.settings.mode == Mode::trace ? Mode::raster : Mode::trace);
}

void toggle_comparison(Viewer& viewer) {
    viewer.set_comparing(!viewer.comparison);
}

void reset_camera(Viewer& viewer) {
    if (!viewer.document) return;
    Settings& settings = viewer.settings;
    settings.camera = default_camera(*viewer.document->scene(), settings.up,
                                     1.0 * settings.width / settings.height);
}

/// Closes or stops one thing at a time, the most intrusive first.
void back_out(Viewer& viewer) {
    for (bool* flag : {&viewer.shows_open_dialog, &viewer.shows_keys})
        if (std::exchange(*flag, false)) return;
    for (const TaskKind kind : {TaskKind::load, TaskKind::benchmark})
        if (viewer.tasks.running(kind)) return viewer.tasks.cancel(kind);
    viewer.measuring = false;
    viewer.measured.clear();
    viewer.pixel_path.reset();
    viewer.selection.reset();
}

std::vector<Shortcut> camera_shortcuts() {
    return {
        {"Left drag", "Orbit; with Ctrl, look around"},
        {"Middle or right drag", "Pan"},
        {"Wheel", "Zoom to the cursor"},
        {"Click", "Select"},
        {"Double-click", "Set the pivot"},
        {"W A S D, Q E", "Fly; faster with Shift"},
        {"F", "Frame the selection or the scene", GLFW_KEY_F, 0,
         [](Viewer& viewer) { viewer.frame_selection(); }},
        {"Home", "Back to the first view", GLFW_KEY_HOME, 0, reset_camera},
        {"1, 3, 7", "Front, right, top; opposite with Ctrl", GLFW_KEY_1, 0,
         look_from<Side::front, false>},
        {.key = GLFW_KEY_3, .act = look_from<Side::right, false>},
        {.key = GLFW_KEY_7, .act = look_from<Side::top, false>},
        {.key = GLFW_KEY_1, .modifiers = control, .act = look_from<Side::front, true>},
        {.key = GLFW_KEY_3, .modifiers = control, .act = look_from<Side::right, true>},
        {.key = GLFW_KEY_7, .modifiers = control, .act = look_from<Side::top, true>},
        {"5", "Orthographic or perspective", GLFW_KEY_5, 0, toggle_projection},
        {"Space", "Play the animation, or a turntable", GLFW_KEY_SPACE, 0,
         [](Viewer& viewer) { viewer.toggle_playing(); }},
    };
}

std::vector<Shortcut> rendering_shortcuts() {
    return {
        {"F1, F2, F3", "GPU, CPU or reference path", GLFW_KEY_F1, 0, use_path<Path::gpu>},
        {.key = GLFW_KEY_F2, .act = use_path<Path::cpu>},
        {.key = GLFW_KEY_F3, .act = use_path<Path::reference>},
        {"M", "Path trace or rasterise", GLFW_KEY_M, 0, toggle_mode},
        {"C", "Compare two paths", GLFW_KEY_C, 0, toggle_comparison},
        {"B", "Start or stop the benchmark", GLFW_KEY_B, 0,
         [](Viewer& viewer) { viewer.toggle_benchmark(); }},
    };
}

std::vector<Shortcut> window_shortcuts() {
    return {
        {"Ctrl+O", "Open; or drop a file on the window", GLFW_KEY_O, control,
         toggle<&Viewer::shows_open_dialog>},
        {"F5", "Reload the scene", GLFW_KEY_F5, 0, reload},
        {"F12", "Save the picture; with Shift, the window", GLFW_KEY_F12, 0, save_screenshot},
        {.key = GLFW_KEY_F12, .modifiers = shift, .act = toggle<&Viewer::window_shot_wanted>},
        {"Ctrl+S", "Save the view", GLFW_KEY_S, control, save_view},
        {"Tab", "Hide the panel", GLFW_KEY_TAB, 0, toggle<&Viewer::shows_panel>},
        {"Ctrl +, Ctrl -", "Larger or smaller text", GLFW_KEY_EQUAL, control, resize_text<1>},
        {.key = GLFW_KEY_EQUAL, .modifiers = control | shift, .act = resize_text<1>},
        {.key = GLFW_KEY_MINUS, .modifiers = control, .act = resize_text<-1>},
        {"H", "This list", GLFW_KEY_H, 0, toggle<&Viewer::shows_keys>},
        {"Esc", "Close, cancel or deselect", GLFW_KEY_ESCAPE, 0, back_out},
        {"Ctrl+Q", "Quit", GLFW_KEY_Q, control, [](Viewer& viewer) { viewer.window.close(); }},
    };
}

int without_keypad(int key) {
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9) return key - GLFW_KEY_KP_0 + GLFW_KEY_0;
    if (key == GLFW_KEY_KP_ADD) return GLFW_KEY_EQUAL;
    return key == GLFW_KEY_KP_SUBTRACT ? GLFW_KEY_MINUS : key;
}

}  // namespace

std::span<const ShortcutGroup> shortcut_groups() {
    static const std::array<ShortcutGroup, 3> groups{{{"Camera", camera_shortcuts()},
                                                      {"Rendering", rendering_shortcuts()},
                                                      {"Window", window_shortcuts()}}};
    return groups;
}

void press(Viewer& viewer, const KeyPress& key) {
    for (const ShortcutGroup& group : shortcut_groups())
        for (const Shortcut& shortcut : group.shortcuts)
            if (shortcut.act != nullptr && shortcut.key == without_keypad(key.key) &&
                shortcut.modifiers == key.modifiers)
                return shortcut.act(viewer);
}

}  // namespace triptych::window
