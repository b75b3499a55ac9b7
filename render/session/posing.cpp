#include "render/session/posing.h"

#include "render/core/files.h"
#include "render/import/common/context.h"
#include "render/scene/model.h"

namespace triptych {
namespace {

Pose find_pose(const LoadedScene& loaded, const PoseChoice& choice) {
    const LoadReport& report = loaded.report;
    Pose pose{.seconds = choice.seconds};
    naming_file(loaded.scene->name, [&] {
        if (!choice.animation.empty())
            pose.clip = choose(report.animations, choice.animation, "animation");
        if (!choice.variant.empty())
            pose.variant = choose(report.variants, choice.variant, "variant");
    });
    if (!pose.clip && choice.seconds > 0.0 && !report.animations.empty()) pose.clip = 0;
    return pose;
}

}  // namespace

double animation_seconds(const LoadedScene& loaded, const PoseChoice& choice) {
    if (loaded.report.animations.empty()) return 0.0;
    return loaded.model->clips[find_pose(loaded, choice).clip.value_or(0)].seconds;
}

std::shared_ptr<const Scene> posed_scene(const LoadedScene& loaded, const PoseChoice& choice) {
    const Pose pose = find_pose(loaded, choice);
    if (!pose.clip && !pose.variant) return loaded.scene;
    return std::make_shared<const Scene>(pose_scene(*loaded.model, pose));
}

}  // namespace triptych
