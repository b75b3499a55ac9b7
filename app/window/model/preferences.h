#pragma once

#include <filesystem>
#include <vector>

#include "render/session/settings/fields.h"

namespace triptych::window {

inline constexpr float min_text_scale = 0.7f;
inline constexpr float max_text_scale = 3.0f;

/// What the viewer remembers between runs, in $XDG_CONFIG_HOME/triptych/viewer.json.
struct Preferences {
    Choices choices;  ///< The size, and settings that are a matter of taste and not of the scene.
    std::vector<std::filesystem::path> recent;  ///< Latest first.
    float text_scale = 1.0f;

    void note_opened(const std::filesystem::path& file);

    /// Keeps those of the user's changes that are worth having next time.
    void note_changes(const Settings& before, const Settings& after);

    bool operator==(const Preferences&) const = default;
};

/// The defaults if there is no file yet. Throws Error if it is damaged or from a newer version.
Preferences load_preferences();

void save_preferences(const Preferences& preferences);

}  // namespace triptych::window
