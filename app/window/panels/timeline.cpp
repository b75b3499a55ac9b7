#include <algorithm>

#include "app/window/panels/panels.h"
#include "app/window/panels/widgets.h"
#include "render/core/files.h"
#include "render/session/posing.h"

namespace triptych::window {
namespace {

/// A list of the file's names, after one entry for having none. A choice is kept as its index.
bool pick(const char* label, const char* none, const std::vector<std::string>& names,
          std::string& choice) {
    std::vector<std::string> entries{none};
    std::string shown = none;
    for (size_t i = 0; i < names.size(); ++i) {
        const std::string index = std::to_string(i);
        entries.push_back(names[i].empty() ? label + (" " + index) : printable(names[i]));
        if (!choice.empty() && (choice == index || choice == names[i])) shown = entries.back();
    }
    const std::optional<size_t> clicked = list_row(label, shown, entries);
    if (clicked) choice = *clicked == 0 ? "" : std::to_string(*clicked - 1);
    return clicked.has_value();
}

}  // namespace

void draw_timeline(Viewer& viewer) {
    const LoadedScene& loaded = viewer.document->loaded();
    const LoadReport& report = loaded.report;
    if ((report.animations.empty() && report.variants.empty()) ||
        !section("Animation and variants"))
        return;
    PoseChoice& pose = viewer.settings.pose;
    if (!report.variants.empty()) pick("Variant", "Default", report.variants, pose.variant);
    if (report.animations.empty()) return;

    if (pick("Animation", "None", report.animations, pose.animation)) {
        pose.seconds = 0.0;
        viewer.playing = viewer.playing && !pose.animation.empty();
    }
    const auto length = static_cast<float>(animation_seconds(loaded, viewer.document->pose()));
    if (auto seconds = static_cast<float>(pose.seconds);
        slider_row("Time", seconds, 0.0f, length, "%.2f s")) {
        if (pose.animation.empty()) pose.animation = "0";
        pose.seconds = seconds;
    }
    switch_row("Play", viewer.playing);
}

}  // namespace triptych::window
