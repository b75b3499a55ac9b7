#include "app/window/model/comparison.h"

#include "render/session/settings/names.h"

namespace triptych::window {

void Comparison::update(RenderRequest request, const Pane& left, Tasks& tasks) {
    if (!mode_has_aov(mode, request.settings.aov)) mode = request.settings.mode;
    request.settings.path = path;
    request.settings.mode = mode;
    pane_.session().keep_film(true);
    pane_.update(request);

    const auto a = left.status().film;
    const auto b = pane_.status().film;
    if (!a || !b) {
        tasks.cancel(TaskKind::compare);
        difference_.reset();
        left_film_ = right_film_ = nullptr;
        return;
    }
    if ((a == left_film_ && b == right_film_) || tasks.running(TaskKind::compare)) return;
    left_film_ = a;
    right_film_ = b;
    tasks.start(TaskKind::compare, "", [this, a, b](Progress&) {
        return [this, measured = measure_difference(*a, *b), map = error_map(*a, *b)] {
            difference_ = measured;
            error_texture_.upload(map.width, map.height, map.pixels.data());
        };
    });
}

bool Comparison::wind_down() {
    pane_.update({.settings = pane_.status().settings});
    return pane_.status().asleep;
}

}  // namespace triptych::window
