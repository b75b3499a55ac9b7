#pragma once

#include <span>

#include "app/window/model/viewer.h"

namespace triptych::window {

/// A key and its action, or only a line of the help if `key` is zero. An entry without `keys` is
/// explained by the one before it.
struct Shortcut {
    const char* keys = nullptr;
    const char* meaning = nullptr;
    int key = 0;
    int modifiers = 0;
    void (*act)(Viewer&) = nullptr;
};

struct ShortcutGroup {
    const char* title;
    std::vector<Shortcut> shortcuts;
};

std::span<const ShortcutGroup> shortcut_groups();

void press(Viewer& viewer, const KeyPress& key);

}  // namespace triptych::window
