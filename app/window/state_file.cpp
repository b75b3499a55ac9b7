#include "app/window/state_file.h"

#include <fstream>

#include "app/window/panels/widgets.h"
#include "render/session/json.h"

namespace triptych::window {
namespace {

Json pane_json(const Pane& pane) {
    const SessionStatus& status = pane.status();
    return {{"path", named(status.settings.path).name},
            {"mode", named(status.settings.mode).name},
            {"width", status.settings.width},
            {"height", status.settings.height},
            {"samples", status.statistics.samples},
            {"settled", pane.settled()},
            {"frames_shown", pane.frames_shown()},
            {"present_ms", pane.present_ms().median()},
            {"transfer", transfer_name(pane.presenter().transfer())},
            {"copy_reason", pane.presenter().copy_reason()},
            {"fallback_reason", status.fallback_reason},
            {"error", status.error}};
}

Json comparison_json(const Comparison& comparison) {
    const auto& difference = comparison.difference();
    return {{"picture", pane_json(comparison.pane())},
            {"wipe", comparison.wipe},
            {"agrees", difference ? Json(difference->agrees) : Json()}};
}

}  // namespace

void write_state(const Viewer& viewer, uint64_t frames_drawn, const std::filesystem::path& file) {
    Json state{{"version", 1},
               {"frames_drawn", frames_drawn},
               {"interface_ms", viewer.interface_ms.median()},
               {"busy", viewer.busy()},
               {"scene", viewer.document ? viewer.document->scene()->name : ""},
               {"visible_objects", viewer.document ? viewer.document->visible().size() : 0},
               {"settings", describe(viewer.settings)},
               {"picture", pane_json(viewer.pane)},
               {"comparison", viewer.comparison ? comparison_json(*viewer.comparison) : Json()},
               {"selection", viewer.selection ? Json(*viewer.selection) : Json()},
               {"shows_keys", viewer.shows_keys},
               {"measuring", viewer.measuring},
               {"benchmarking", viewer.benchmarking()},
               {"measured", Json::array()},
               {"pixel_path", Json::array()},
               {"notices", Json::array()},
               {"controls", Json::object()}};
    for (const DVec3 point : viewer.measured) state["measured"].push_back(json_array(point));
    if (viewer.pixel_path)
        for (const Bounce& bounce : viewer.pixel_path->steps)
            state["pixel_path"].push_back(bounce.surface);
    for (const Notice& notice : viewer.notices.shown()) state["notices"].push_back(notice.text);
    for (const auto& [label, place] : control_places())
        state["controls"][label] = {place.x, place.y};

    // Renamed into place so that readers never see half of it, but too often to be worth syncing.
    const std::filesystem::path draft = file.string() + ".new";
    if (!(std::ofstream(draft) << json_text(state)))
        throw Error(file.string() + ": cannot be written");
    std::filesystem::rename(draft, file);
}

}  // namespace triptych::window
