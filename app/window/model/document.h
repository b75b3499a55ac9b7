#pragma once

#include <optional>

#include "render/backend/settings.h"
#include "render/import/import.h"

namespace triptych::window {

/// The open scene, and the user's changes to it. Those last until another scene is opened.
class Document {
public:
    Document(std::filesystem::path source, LoadedScene loaded);

    const std::filesystem::path& source() const { return source_; }
    /// Its scene is in the current pose.
    const LoadedScene& loaded() const { return loaded_; }

    const PoseChoice& pose() const { return pose_; }

    /// Edits are kept. Throws Error, and changes nothing, if the file has no such pose.
    void set_pose(const PoseChoice& pose);

    /// What to draw: without the hidden instances, and with the edited materials.
    const std::shared_ptr<const Scene>& scene() const { return scene_; }

    /// The index in the loaded scene of each instance of scene().
    const std::vector<uint32_t>& visible() const { return visible_; }

    bool is_hidden(uint32_t instance) const { return hidden_[instance]; }
    void set_hidden(uint32_t instance, bool hidden);
    void show_only(uint32_t instance);
    void set_material(uint32_t index, const Material& material);
    void revert();
    bool edited() const { return scene_ != loaded_.scene; }

    /// Settles an automatic environment as for the loaded scene, so that edits do not change it.
    Settings steadily_lit(Settings settings) const;

    std::string instance_name(uint32_t instance) const;

    /// In world coordinates. Asking again for the same instance is free.
    Box bounds_of(uint32_t instance) const;

    /// True once for each time that the file is rewritten, as soon as the writing has stopped.
    bool file_changed();

private:
    void rebuild(std::vector<Material> materials);

    std::filesystem::path source_;
    LoadedScene loaded_;
    std::shared_ptr<const Scene> unposed_;
    PoseChoice pose_;
    std::shared_ptr<const Scene> scene_;
    std::vector<bool> hidden_;
    std::vector<uint32_t> visible_;
    std::optional<EnvironmentKind> loaded_environment_;  ///< Found at the first edit.
    mutable std::optional<std::pair<uint32_t, Box>> last_bounds_;
    std::optional<std::filesystem::file_time_type> read_time_;
    std::optional<std::filesystem::file_time_type> seen_time_;
};

}  // namespace triptych::window
