#include "app/window/model/inspecting.h"

#include "render/session/navigation/camera_moves.h"
#include "render/session/navigation/picking.h"

namespace triptych::window {
namespace {

Vec2 film_position(const Viewer& viewer, Vec2 position) {
    const Vec2 film(viewer.settings.width, viewer.settings.height);
    return glm::clamp(position / viewer.picture_size * film, Vec2(0.0f), film - 0.5f);
}

void pick_at(Viewer& viewer, Vec2 position, std::function<void(std::optional<Pick>)> use) {
    if (!viewer.document) return;
    const auto work = [&viewer, scene = viewer.document->scene(), settings = viewer.settings,
                       film = film_position(viewer, position), then = std::move(use)](Progress&) {
        return [&viewer, scene, then, found = pick(*scene, settings, film)] {
            if (viewer.document->scene() == scene) then(found);
        };
    };
    viewer.tasks.start(TaskKind::pick, "", work);
}

}  // namespace

void inspect_at(Viewer& viewer, Vec2 position) {
    if (viewer.measuring) {
        pick_at(viewer, position, [&viewer](std::optional<Pick> found) {
            if (!found) return;
            if (viewer.measured.size() == 2) viewer.measured.clear();
            viewer.measured.push_back(found->point);
        });
    } else if (viewer.tab == Tab::compare && viewer.shows_panel) {
        list_path(viewer, film_position(viewer, position), 0);
    } else {
        pick_at(viewer, position, [&viewer](std::optional<Pick> found) {
            viewer.selection.reset();
            if (found) viewer.selection = viewer.document->visible()[found->instance];
        });
    }
}

void pivot_at(Viewer& viewer, Vec2 position) {
    pick_at(viewer, position, [&viewer](std::optional<Pick> found) {
        if (found) viewer.settings.camera = pivot_on(viewer.settings.camera, found->point);
    });
}

void list_path(Viewer& viewer, glm::uvec2 pixel, uint32_t sample) {
    if (!viewer.document) return;
    if (!viewer.path_lister) viewer.path_lister = std::make_shared<PixelPathLister>();
    const auto work = [&viewer, lister = viewer.path_lister, scene = viewer.document->scene(),
                       settings = viewer.request().settings, pixel, sample](Progress&) {
        const PixelPath path{pixel, sample, lister->list(scene, settings, pixel, sample)};
        return [&viewer, path] { viewer.pixel_path = path; };
    };
    viewer.tasks.start(TaskKind::list_path, "Following the path", work);
}

}  // namespace triptych::window
