#include "render/session/export/saved_view.h"

#include <algorithm>

#include "render/core/files.h"
#include "render/session/json.h"
#include "render/session/settings/values.h"

namespace triptych {
namespace {

namespace fs = std::filesystem;

constexpr const char* metadata_key = "triptych.view";
constexpr const char* format_name = "triptych-view";
constexpr int format_version = 1;

/// The folders that a view's paths may start from, in order of preference.
std::vector<fs::path> anchors(const fs::path& view_file, const fs::path& scene) {
    std::vector<fs::path> folders{fs::weakly_canonical(fs::absolute(view_file).parent_path())};
    if (fs::exists(scene)) folders.push_back(fs::canonical(fs::absolute(scene).parent_path()));
    folders.push_back(fs::current_path());
    return folders;
}

/// A path that climbed to the root would spell out the absolute one, so such anchors are skipped.
std::string make_relative(const fs::path& file, const std::vector<fs::path>& folders) {
    if (!fs::exists(file)) return file.filename().string();
    const fs::path whole = fs::canonical(fs::absolute(file).parent_path()) / file.filename();
    const auto top = [](const fs::path& path) {
        const fs::path below_root = path.relative_path();
        return below_root.empty() ? fs::path() : *below_root.begin();
    };
    for (const fs::path& folder : folders)
        if (top(folder) == top(whole)) return whole.lexically_relative(folder).generic_string();
    return file.filename().string();
}

fs::path locate(const fs::path& stored, const std::vector<fs::path>& folders) {
    if (stored.empty()) return stored;
    for (const fs::path& name : {stored, stored.filename()})
        for (const fs::path& folder : folders)
            if (fs::is_regular_file(folder / name)) return (folder / name).lexically_normal();
    return stored;
}

bool has_environment_file(const Choices& choices) {
    return with_choices({}, choices).environment.kind == EnvironmentKind::file;
}

std::string view_text(SavedView view, const fs::path& file) {
    if (has_environment_file(view.choices))
        view.choices["env"] = make_relative(view.choices["env"], anchors(file, view.scene));
    return json_text({{"format", format_name},
                      {"version", format_version},
                      {"program", "triptych " TRIPTYCH_VERSION},
                      {"scene", make_relative(view.scene, anchors(file, {}))},
                      {"settings", view.choices}});
}

SavedView parse_view(std::string_view text) {
    const Json json = Json::parse(text, nullptr, false);
    if (!json.is_object() || json.value("format", Json()) != format_name)
        throw Error("this is not a Triptych view");
    if (json.at("version").get<int>() > format_version)
        throw Error("this view was saved by a newer Triptych");
    SavedView view{.scene = json.value("scene", "")};
    for (const auto& [key, value] : json.at("settings").items()) {
        if (value.is_structured()) throw Error(fmt::format("'{}' must be a single value", key));
        view.choices[key] = value.is_string() ? value.get<std::string>() : value.dump();
    }
    return view;
}

}  // namespace

ImageMetadata view_metadata(const SavedView& view, const fs::path& picture) {
    return {{metadata_key, view_text(view, picture)}};
}

void write_view(const SavedView& view, const fs::path& file) {
    write_file(file, view_text(view, file));
}

bool carries_view(const fs::path& file) {
    try {
        return read_image_metadata(file).contains(metadata_key);
    } catch (const Error&) {
        return false;
    }
}

SavedView read_view(const fs::path& file, const fs::path& scene) {
    const bool is_picture = extension_of(file) != ".json";
    const std::string embedded = is_picture ? read_image_metadata(file)[metadata_key] : "";
    return naming_file(file, [&] {
        if (is_picture && embedded.empty()) throw Error("this picture carries no Triptych view");
        SavedView view = is_picture ? parse_view(embedded) : parse_view(read_file(file).view());
        view.scene = scene.empty() ? locate(view.scene, anchors(file, {})) : scene;
        if (has_environment_file(view.choices))
            view.choices["env"] = locate(view.choices["env"], anchors(file, view.scene)).string();
        return view;
    });
}

}  // namespace triptych
