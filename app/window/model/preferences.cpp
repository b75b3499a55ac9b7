#include "app/window/model/preferences.h"

#include <algorithm>
#include <cstdlib>

#include "render/core/files.h"
#include "render/session/json.h"

namespace triptych::window {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;
constexpr size_t most_recent_files = 8;
constexpr std::array remembered_fields{"spp", "bounces", "tonemap", "shadows", "ambient-occlusion"};

/// Empty for a user without a home.
fs::path preferences_file() {
    const char* config = std::getenv("XDG_CONFIG_HOME");
    const char* home = std::getenv("HOME");
    if (config != nullptr && *config == '/') return fs::path(config) / "triptych/viewer.json";
    return home != nullptr ? fs::path(home) / ".config/triptych/viewer.json" : fs::path();
}

}  // namespace

void Preferences::note_opened(const fs::path& file) {
    if (!fs::exists(file)) return;
    const fs::path whole = fs::absolute(file).lexically_normal();
    std::erase(recent, whole);
    recent.insert(recent.begin(), whole);
    if (recent.size() > most_recent_files) recent.pop_back();
}

void Preferences::note_changes(const Settings& before, const Settings& after) {
    if (before == after) return;
    const Choices old_values = describe(before);
    const Choices new_values = describe(after);
    for (const char* name : remembered_fields)
        if (new_values.at(name) != old_values.at(name)) choices[name] = new_values.at(name);
}

Preferences load_preferences() {
    const fs::path file = preferences_file();
    std::error_code unreachable;
    if (!fs::exists(file, unreachable)) return {};
    return naming_file(file, [&] {
        const Json json = Json::parse(read_file(file).view());
        if (json.at("version").get<int>() > format_version)
            throw Error("these settings are from a newer Triptych");
        Preferences preferences{.choices = json.value("settings", Choices()),
                                .text_scale = std::clamp(json.value("text_scale", 1.0f),
                                                         min_text_scale, max_text_scale)};
        for (const Json& name : json.value("recent", Json::array()))
            preferences.recent.emplace_back(name.get<std::string>());
        with_choices({}, preferences.choices);
        return preferences;
    });
}

void save_preferences(const Preferences& preferences) {
    const fs::path file = preferences_file();
    if (file.empty()) return;
    Json recent = Json::array();
    for (const fs::path& name : preferences.recent) recent.push_back(name.string());
    naming_file(file, [&] { fs::create_directories(file.parent_path()); });
    write_file(file, json_text({{"version", format_version},
                                {"settings", preferences.choices},
                                {"text_scale", preferences.text_scale},
                                {"recent", recent}}));
}

}  // namespace triptych::window
