#pragma once

#include <filesystem>

#include "kernels/film/aov.h"
#include "kernels/film/display.h"
#include "render/scene/camera.h"

namespace triptych {

enum class Path : uint8_t { automatic, gpu, cpu, reference };
enum class Mode : uint8_t { trace, raster };

enum class EnvironmentKind : uint8_t { automatic, none, uniform, studio, sky, file };

/// Which picture surrounds the scene.
struct EnvironmentSource {
    EnvironmentKind kind = EnvironmentKind::automatic;
    Vec3 radiance{1.0f};                  ///< For `uniform`.
    std::filesystem::path file;           ///< For `file`: an equirectangular map.
    float sun_elevation_degrees = 62.0f;  ///< For `sky`.
    float sun_azimuth_degrees = 35.0f;

    bool operator==(const EnvironmentSource&) const = default;
};

struct RasterOptions {
    bool shadows = true;
    bool ambient_occlusion = true;
    bool wireframe = false;
    bool culling = true;  ///< Never changes the picture; off only to prove that.

    bool operator==(const RasterOptions&) const = default;
};

/// Which state of a model to show. Backends ignore it: they are given the scene already posed.
struct PoseChoice {
    std::string animation;  ///< A name or an index; empty for the first, once `seconds` is set.
    double seconds = 0.0;
    std::string variant;  ///< Of the materials: a name or an index; empty for the default.

    bool operator==(const PoseChoice&) const = default;
};

inline constexpr uint32_t max_picture_side = 16384;
inline constexpr uint32_t max_bounces = 1024;

/// Everything that decides a scene's picture. The command line and the panel both edit this.
struct Settings {
    Path path = Path::automatic;
    Mode mode = Mode::trace;
    uint32_t width = 1280;
    uint32_t height = 720;
    uint32_t samples = 256;     ///< Per pixel; the picture is finished at this many.
    uint32_t first_sample = 0;  ///< Where in each pixel's sequence to start.
    uint32_t bounces = 64;      ///< Most scattering events on a path; 1 is direct light only.
    uint32_t seed = 0;
    uint32_t threads = 0;  ///< For the CPU path; zero takes every core.
    Camera camera;
    UpAxis up = UpAxis::y;  ///< Of the environment.
    EnvironmentSource environment;
    float environment_strength = 1.0f;
    float environment_rotation_degrees = 0.0f;
    bool transparent = false;  ///< The background has no colour and zero alpha.
    Aov aov = Aov::color;
    bool denoise = false;  ///< For the tracer.
    PoseChoice pose;
    RasterOptions raster;
    Display display;

    bool operator==(const Settings&) const = default;
};

/// Samples per pixel in the finished picture: debug views need only one.
inline uint32_t target_samples(const Settings& settings) {
    return settings.aov == Aov::color ? settings.samples : 1;
}

}  // namespace triptych
