#pragma once

#include <array>
#include <span>

#include "render/backend/settings.h"

namespace triptych {

/// One value of an enumeration: as it is typed and stored, and as the panel shows it.
template <class Enum>
struct Named {
    Enum value;
    const char* name;
    const char* label;
};

template <class Enum>
inline constexpr std::array<Named<Enum>, 0> names_of{};

template <>
inline constexpr auto names_of<Path> = std::to_array<Named<Path>>({
    {Path::automatic, "auto", "Automatic"},
    {Path::gpu, "gpu", "GPU"},
    {Path::cpu, "cpu", "CPU"},
    {Path::reference, "reference", "Reference"},
});

template <>
inline constexpr auto names_of<Mode> = std::to_array<Named<Mode>>({
    {Mode::trace, "trace", "Path trace"},
    {Mode::raster, "raster", "Rasterise"},
});

template <>
inline constexpr auto names_of<UpAxis> = std::to_array<Named<UpAxis>>({
    {UpAxis::y, "y", "Y"},
    {UpAxis::z, "z", "Z"},
});

template <>
inline constexpr auto names_of<ToneMap> = std::to_array<Named<ToneMap>>({
    {ToneMap::neutral, "neutral", "Neutral"},
    {ToneMap::agx, "agx", "AgX"},
    {ToneMap::aces, "aces", "ACES"},
    {ToneMap::linear, "linear", "Linear"},
});

template <>
inline constexpr auto names_of<EnvironmentKind> = std::to_array<Named<EnvironmentKind>>({
    {EnvironmentKind::automatic, "auto", "Automatic"},
    {EnvironmentKind::none, "none", "None"},
    {EnvironmentKind::uniform, "uniform", "Uniform"},
    {EnvironmentKind::studio, "studio", "Studio"},
    {EnvironmentKind::sky, "sky", "Sun and sky"},
    {EnvironmentKind::file, "file", "From a file"},
});

template <>
inline constexpr auto names_of<Aov> = std::to_array<Named<Aov>>({
    {Aov::color, "color", "Shaded"},
    {Aov::depth, "depth", "Depth"},
    {Aov::normal, "normal", "Normal"},
    {Aov::albedo, "albedo", "Albedo"},
    {Aov::uv, "uv", "Texture coordinates"},
    {Aov::roughness, "roughness", "Roughness"},
    {Aov::metalness, "metalness", "Metalness"},
    {Aov::instance, "instance", "Instances"},
    {Aov::material, "material", "Materials"},
    {Aov::triangle, "triangle", "Triangles"},
    {Aov::overdraw, "overdraw", "Overdraw"},
    {Aov::meshlet, "meshlet", "Meshlets"},
    {Aov::cost, "cost", "Traversal cost"},
});

template <class Enum>
constexpr const Named<Enum>& named(Enum value) {
    for (const Named<Enum>& entry : names_of<Enum>)
        if (entry.value == value) return entry;
    return names_of<Enum>.front();
}

/// The paths that do the work: all but `automatic`.
inline constexpr std::array concrete_paths{Path::gpu, Path::cpu, Path::reference};

constexpr bool mode_has_aov(Mode mode, Aov aov) {
    if (aov == Aov::overdraw || aov == Aov::meshlet) return mode == Mode::raster;
    return aov != Aov::cost || mode == Mode::trace;
}

}  // namespace triptych
