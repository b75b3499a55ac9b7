#include "app/cli/render_sequence.h"

#include "render/lighting/default_lighting.h"
#include "render/session/navigation/camera_moves.h"
#include "render/session/posing.h"

namespace triptych::cli {
namespace {

constexpr uint32_t max_frame = 999'999;

std::filesystem::path numbered(std::filesystem::path file, uint32_t number) {
    return file.replace_filename(
        fmt::format("{}-{:04}{}", file.stem().string(), number, file.extension().string()));
}

}  // namespace

std::vector<Option> Sequence::options() {
    return {
        {"frames", "FIRST-LAST", "Render these frames of the animation, as FILE-0000 and so on"},
        {"fps", "N", "Frames per second, for --frames"},
        {"turntable", "N", "Circle the target once in N frames"}};
}

Sequence::Sequence(const Arguments& arguments)
    : frames_per_turn_(number_option(arguments, "turntable", 0u, 1u, max_frame)),
      frames_per_second_(number_option(arguments, "fps", 24.0, 1e-3, 1e6)),
      animated_(arguments.contains("frames")) {
    if (frames_per_turn_ > 0) last_ = frames_per_turn_ - 1;
    if (!animated_) return;
    const std::string range = arguments.at("frames");
    const size_t dash = range.find('-');
    first_ = number_option({{"frames", range.substr(0, dash)}}, "frames", 0u, 0u, max_frame);
    last_ = dash == range.npos ? first_
                               : number_option({{"frames", range.substr(dash + 1)}}, "frames", 0u,
                                               first_, max_frame);
}

Still Sequence::frame(Still still, uint32_t number, const OpenedScene& opened,
                      const Choices& choices) const {
    if (!animated_ && frames_per_turn_ == 0) return still;
    still.file = numbered(still.file, number);
    Settings& settings = still.settings;
    // What is chosen automatically must not change from frame to frame.
    if (settings.environment.kind == EnvironmentKind::automatic)
        settings.environment.kind = default_environment(*opened.loaded.scene);
    if (animated_ && !opened.loaded.report.animations.empty()) {
        if (settings.pose.animation.empty()) settings.pose.animation = "0";
        settings.pose.seconds += number / frames_per_second_;
        still.scene = posed_scene(opened.loaded, settings.pose);
        if (!still.scene->cameras.empty())
            settings.camera = choose_settings(*still.scene, choices).camera;
    }
    if (frames_per_turn_ > 0) {
        settings.camera = orbit(settings.camera, settings.up,
                                {2.0 * std::numbers::pi * number / frames_per_turn_, 0.0});
    }
    return still;
}

}  // namespace triptych::cli
