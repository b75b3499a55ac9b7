#pragma once

#include "app/window/model/comparison.h"
#include "app/window/model/document.h"
#include "app/window/model/preferences.h"
#include "app/window/platform/window.h"
#include "app/window_module.h"
#include "render/compare/pixel_path.h"

namespace triptych::window {

enum class Tab : uint8_t { render, scene, compare, benchmark, save };
enum class FileFormat : uint8_t { png, png16, jpeg, exr };

struct ExportOptions {
    FileFormat format = FileFormat::png;
    glm::uvec2 size{0};  ///< Zero for the window's.
};

struct PixelPath {
    glm::uvec2 pixel{0};
    uint32_t sample = 0;
    std::vector<Bounce> steps;
};

/// Everything that the window shows. Panels and controls edit it, directly or through the actions
/// in opening.h, saving.h and inspecting.h; update() then brings the renderers into line.
struct Viewer {
    Viewer(Window& parent, bool interop);

    /// Once a frame, after input.
    void update();

    /// The scene and settings to render now; without a scene until one has loaded.
    RenderRequest request() const;

    /// The animation, or the turntable if the scene has none.
    void toggle_playing();

    /// Moves the animation on, and round again at its end.
    void play_for(double seconds);

    void set_mode(Mode mode);
    void set_comparing(bool on);
    void toggle_benchmark();
    void frame_selection();
    Box selection_bounds() const { return document->bounds_of(*selection); }
    bool benchmarking() const { return tasks.running(TaskKind::benchmark); }

    /// Whether anything is under way that will change what is shown.
    bool busy() const;

    Window& window;
    const bool allow_interop;
    Preferences preferences;
    Notices notices;
    std::optional<Document> document;  ///< Empty until the first scene has loaded.
    Settings settings;
    Pane pane;
    std::unique_ptr<Comparison> comparison;
    std::vector<std::unique_ptr<Comparison>> closed_comparisons;  ///< Until their threads rest.

    Vec2 picture_size{0.0f};  ///< In the window's coordinates, from its top left corner.
    Tab tab = Tab::render;
    bool shows_panel = true;
    bool shows_keys = false;
    bool shows_open_dialog = false;
    bool turntable = false;
    bool playing = false;  ///< The animation.
    bool window_shot_wanted = false;
    History interface_ms;

    std::optional<uint32_t> selection;  ///< An instance of the loaded scene.
    bool measuring = false;
    std::vector<DVec3> measured;  ///< Up to two points.
    std::optional<PixelPath> pixel_path;
    std::shared_ptr<PixelPathLister> path_lister;
    std::optional<PathReport> report;
    ExportOptions export_options;
    std::vector<std::filesystem::path> saved_views;  ///< Of this scene, in the working folder.

    Tasks tasks;  ///< Last, so that they stop first.

private:
    void update_pose();
};

}  // namespace triptych::window
