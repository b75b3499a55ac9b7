#pragma once

#include "app/window/model/viewer.h"

namespace triptych::window {

/// The column at the right of the picture.
void draw_panel(Viewer& viewer);

// Its tabs. They need an open scene.
void draw_render_tab(Viewer& viewer);
void draw_scene_tab(Viewer& viewer);
void draw_compare_tab(Viewer& viewer);
void draw_benchmark_tab(Viewer& viewer);
void draw_export_tab(Viewer& viewer);

/// The first section of the render tab.
void draw_timings(const Viewer& viewer);

/// A section of the render tab, for a scene that has animations or variants.
void draw_timeline(Viewer& viewer);

/// The two switches at the top of the panel, which the compare tab repeats for its right side.
std::optional<Path> path_switch(const std::string& name, Path shown);
std::optional<Mode> mode_switch(const std::string& name, Mode shown);

/// Lines and labels over the picture: the wipe, the selection, a measurement, a pixel's path.
void draw_markers(const Viewer& viewer);

/// Notices, the progress of tasks, and the list of keys.
void draw_overlays(Viewer& viewer);

/// A file browser, with the recent files and the built-in scenes.
class OpenDialog {
public:
    void draw(Viewer& viewer);

private:
    struct Entry {
        bool is_file;
        std::string name;

        auto operator<=>(const Entry&) const = default;
    };

    void enter(const std::filesystem::path& folder);
    std::optional<std::filesystem::path> draw_shortcuts(const Viewer& viewer);
    std::optional<std::filesystem::path> draw_browser();

    std::filesystem::path folder_;
    std::string typed_;
    std::vector<Entry> entries_;
};

}  // namespace triptych::window
