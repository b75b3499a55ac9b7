#include "app/window/model/document.h"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "render/core/files.h"
#include "render/lighting/default_lighting.h"
#include "render/session/navigation/picking.h"
#include "render/session/posing.h"

namespace triptych::window {
namespace {

std::optional<std::filesystem::file_time_type> write_time(const std::filesystem::path& file) {
    std::error_code failure;
    const auto time = std::filesystem::last_write_time(file, failure);
    return failure ? std::nullopt : std::optional(time);
}

}  // namespace

Document::Document(std::filesystem::path source, LoadedScene loaded)
    : source_(std::move(source)),
      loaded_(std::move(loaded)),
      unposed_(loaded_.scene),
      read_time_(write_time(source_)),
      seen_time_(read_time_) {
    revert();
}

void Document::revert() {
    scene_ = loaded_.scene;
    hidden_.assign(scene_->instances.size(), false);
    visible_.resize(hidden_.size());
    std::iota(visible_.begin(), visible_.end(), 0u);
}

void Document::set_pose(const PoseChoice& pose) {
    const bool was_edited = edited();
    loaded_.scene = posed_scene({unposed_, loaded_.report, loaded_.model}, pose);
    pose_ = pose;
    last_bounds_.reset();
    if (!loaded_environment_) loaded_environment_ = default_environment(*unposed_);
    if (!was_edited) return revert();
    // An instance that is scaled to nothing drops out, and the others are then numbered anew.
    const size_t count = loaded_.scene->instances.size();
    if (hidden_.size() != count) hidden_.assign(count, false);
    rebuild(scene_->materials);
}

void Document::set_hidden(uint32_t instance, bool hidden) {
    hidden_[instance] = hidden;
    rebuild(scene_->materials);
}

void Document::show_only(uint32_t instance) {
    hidden_.assign(hidden_.size(), true);
    set_hidden(instance, false);
}

void Document::set_material(uint32_t index, const Material& material) {
    std::vector<Material> materials = scene_->materials;
    materials[index] = material;
    rebuild(std::move(materials));
}

void Document::rebuild(std::vector<Material> materials) {
    if (!loaded_environment_) loaded_environment_ = default_environment(*loaded_.scene);
    auto scene = std::make_shared<Scene>(*loaded_.scene);
    scene->materials = std::move(materials);
    scene->instances.clear();
    visible_.clear();
    for (uint32_t i = 0; i < hidden_.size(); ++i) {
        if (hidden_[i]) continue;
        scene->instances.push_back(loaded_.scene->instances[i]);
        visible_.push_back(i);
    }
    scene_ = std::move(scene);
}

Settings Document::steadily_lit(Settings settings) const {
    if (scene_ != unposed_ && settings.environment.kind == EnvironmentKind::automatic)
        settings.environment.kind = *loaded_environment_;
    return settings;
}

std::string Document::instance_name(uint32_t instance) const {
    const Scene& scene = *loaded_.scene;
    const Instance& placed = scene.instances[instance];
    const std::string& mesh = scene.mesh_of(placed).name;
    const std::string& material = scene.material_names[placed.material];
    const std::string name = mesh.empty() ? fmt::format("Mesh {}", placed.mesh) : mesh;
    return printable(material.empty() || material == name ? name : name + " · " + material);
}

Box Document::bounds_of(uint32_t instance) const {
    const Scene& scene = *loaded_.scene;
    if (!last_bounds_ || last_bounds_->first != instance)
        last_bounds_ = {instance, instance_bounds(scene, scene.instances[instance])};
    return last_bounds_->second;
}

bool Document::file_changed() {
    const auto time = write_time(source_);
    const bool steady = std::exchange(seen_time_, time) == time;
    if (!time || !steady || time == read_time_) return false;
    read_time_ = time;
    return true;
}

}  // namespace triptych::window
