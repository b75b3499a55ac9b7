#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "render/backend/settings.h"

namespace triptych {

inline constexpr uint32_t max_samples = 1u << 24;

/// One part of Settings as text: an option of the command line, and a key of a saved view.
struct SettingField {
    std::string name;
    std::string value_form;  ///< Such as "WxH". Empty for a switch, which is "true" or "false".
    std::string help;
    std::function<void(Settings&, std::string_view)> parse;  ///< Throws UsageError.
    std::function<std::string(const Settings&)> print;
};

/// Together they cover all of Settings. Where two fields overlap, the later one wins.
std::span<const SettingField> setting_fields();

/// Values by field name: what the user asked for, with the rest left to the scene. The key
/// "camera" picks one of the scene's cameras, by name or index.
using Choices = std::map<std::string, std::string, std::less<>>;

/// Every field, so that choose_settings() gives `settings` back exactly.
Choices describe(const Settings& settings);

/// Applies the choices, ignoring unknown keys. Throws UsageError, naming the field.
Settings with_choices(Settings settings, const Choices& choices);

/// `base` with `later` laid over it, less whatever in `base` would undo a later choice.
Choices overlay(Choices base, const Choices& later);

/// The choices, completed with the scene's up axis and camera. Throws Error if it has no such
/// camera.
Settings choose_settings(const Scene& scene, const Choices& choices);

/// Throws Error if the environment is a file that cannot be read, before a backend trips on it.
/// Returns a warning about what will be repaired in it, or nothing.
std::string check_environment(const EnvironmentSource& source);

}  // namespace triptych
