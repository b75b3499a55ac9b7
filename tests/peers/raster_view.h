#pragma once

#include <cstdio>
#include <functional>
#include <span>
#include <sstream>

#include "kernels/core/error.h"
#include "render/bench/bench_scene.h"
#include "render/import/import.h"

namespace triptych::test {

inline constexpr uint32_t width = 1920, height = 1080;

inline DVec3 parse_point(const std::string& text) {
    DVec3 point;
    char comma = 0;
    if (!(std::istringstream(text) >> point.x >> comma >> point.y >> comma >> point.z))
        throw Error("'" + text + "' is not X,Y,Z");
    return point;
}

inline double mean_difference(const ByteImage& picture, const ByteImage& other) {
    double sum = 0.0;
    for (size_t i = 0; i < picture.pixels.size(); ++i)
        sum += average(glm::abs(Vec3(picture.pixels[i]) - Vec3(other.pixels[i])));
    return sum / static_cast<double>(picture.pixels.size());
}

/// The main() of a program whose arguments are SCENE [EYE TARGET FOV [GRID]].
inline int run_on_view(
    std::span<char*> arguments,
    const std::function<void(const std::shared_ptr<const Scene>&, const Camera&)>& run) {
    try {
        if (arguments.size() != 2 && arguments.size() != 5 && arguments.size() != 6)
            throw Error("the arguments are SCENE [EYE TARGET FOV [GRID]]");
        std::shared_ptr<const Scene> scene = load_scene(arguments[1]).scene;
        if (arguments.size() == 6) scene = repeat_on_grid(*scene, std::stoul(arguments[5]));
        Camera camera = default_camera(*scene, scene->up, double{width} / height);
        if (arguments.size() >= 5)
            camera = {parse_point(arguments[2]), parse_point(arguments[3]), up_vector(scene->up),
                      std::stod(arguments[4])};
        run(scene, camera);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

}  // namespace triptych::test
