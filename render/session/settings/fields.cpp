#include "render/session/settings/fields.h"

#include <vector>

#include "render/image/image_file.h"
#include "render/scene/scene.h"
#include "render/session/settings/values.h"

namespace triptych {
namespace {

constexpr double max_coordinate = 1e30;
constexpr uint32_t max_threads = 4096;

/// A field's place in Settings, whether those are const or not.
#define MEMBER(path) ([](auto& settings) -> auto& { return settings.path; })

template <class Member, class Parse, class Print>
SettingField field(const char* name, std::string form, const char* help, Member member, Parse parse,
                   Print print) {
    return {name, std::move(form), help,
            [=](Settings& settings, std::string_view text) { member(settings) = parse(text); },
            [=](const Settings& settings) -> std::string { return print(member(settings)); }};
}

template <class Member, class Number>
SettingField number(const char* name, const char* form, const char* help, Member member,
                    Number lowest, Number highest) {
    return field(
        name, form, help, member,
        [=](std::string_view text) { return parse_number(text, lowest, highest); },
        [](Number value) { return fmt::to_string(value); });
}

template <class Member>
SettingField point(const char* name, const char* help, Member member) {
    return field(
        name, "X,Y,Z", help, member,
        [](std::string_view text) { return parse_triple(text, -max_coordinate, max_coordinate); },
        print_triple<double>);
}

template <class Member>
SettingField choice(const char* name, const char* help, Member member) {
    using Enum = std::remove_cvref_t<std::invoke_result_t<Member, Settings&>>;
    return field(name, name_list<Enum>(), help, member, parse_name<Enum>,
                 [](Enum value) { return named(value).name; });
}

template <class Member>
SettingField text(const char* name, const char* form, const char* help, Member member) {
    const auto copy = [](std::string_view value) { return std::string(value); };
    return field(name, form, help, member, copy, copy);
}

bool parse_switch(std::string_view text) {
    if (text != "true" && text != "false")
        throw UsageError(fmt::format("'{}' is neither true nor false", text));
    return text == "true";
}

template <class Member>
SettingField on_off(const char* name, const char* help, Member member) {
    return field(name, "", help, member, parse_switch, [](bool on) { return fmt::to_string(on); });
}

void parse_size(Settings& settings, std::string_view text) {
    const size_t cross = text.find_first_of("xX");
    if (cross == std::string_view::npos)
        throw UsageError(fmt::format("'{}' is not a size such as 1920x1080", text));
    settings.width = parse_number(text.substr(0, cross), 1u, max_picture_side);
    settings.height = parse_number(text.substr(cross + 1), 1u, max_picture_side);
}

std::string print_size(const Settings& settings) {
    return fmt::format("{}x{}", settings.width, settings.height);
}

void parse_environment(Settings& settings, std::string_view text) {
    using enum EnvironmentKind;
    EnvironmentSource& source = settings.environment;
    if (text.empty()) throw UsageError("the value is empty");
    for (const EnvironmentKind kind : {automatic, none, studio, sky}) {
        if (text != named(kind).name) continue;
        source.kind = kind;
        return;
    }
    if (text.find_first_not_of("0123456789.,+-eE ") == std::string_view::npos) {
        source.kind = uniform;
        source.radiance = parse_triple(text, 0.0f, 1e30f);
    } else {
        source.kind = file;
        source.file = text;
    }
}

std::string print_environment(const Settings& settings) {
    const EnvironmentSource& source = settings.environment;
    if (source.kind == EnvironmentKind::uniform) return print_triple(source.radiance);
    if (source.kind == EnvironmentKind::file) return source.file.string();
    return named(source.kind).name;
}

std::vector<SettingField> make_fields() {
    return {
        choice("path", "What does the work; auto takes the GPU if it can", MEMBER(path)),
        choice("mode", "Path tracing or rasterising", MEMBER(mode)),
        {"size", "WxH", "Of the picture, in pixels", parse_size, print_size},
        number("spp", "N", "Samples per pixel", MEMBER(samples), 1u, max_samples),
        number("first-sample", "N", "Where in each pixel's sequence to start", MEMBER(first_sample),
               0u, max_samples),
        number("bounces", "N", "Most scattering events on a path; 1 is direct light only",
               MEMBER(bounces), 0u, max_bounces),
        number("seed", "N", "Of the random numbers", MEMBER(seed), 0u, UINT32_MAX),
        number("threads", "N", "For the CPU path; 0 takes every core", MEMBER(threads), 0u,
               max_threads),
        point("eye", "Where the camera is, in the file's coordinates", MEMBER(camera.eye)),
        point("target", "What it looks at and focuses on", MEMBER(camera.target)),
        point("camera-up", "The direction that is up in the picture", MEMBER(camera.up)),
        number("fov", "DEGREES", "Vertical field of view", MEMBER(camera.fov_degrees), 0.001,
               179.0),
        on_off("orthographic", "Parallel projection", MEMBER(camera.orthographic)),
        number("aperture", "RADIUS", "Of the lens, in the file's units; 0 keeps everything sharp",
               MEMBER(camera.lens_radius), 0.0, max_coordinate),
        choice("up", "The scene's vertical axis", MEMBER(up)),
        {"env", "FILE|R,G,B|studio|sky|none|auto", "The light around the scene", parse_environment,
         print_environment},
        number("env-strength", "FACTOR", "Scales that light", MEMBER(environment_strength), 0.0f,
               1e30f),
        number("env-rotation", "DEGREES", "Turns it about the vertical axis",
               MEMBER(environment_rotation_degrees), -360.0f, 360.0f),
        number("sun-elevation", "DEGREES", "For --env sky",
               MEMBER(environment.sun_elevation_degrees), 0.0f, 90.0f),
        number("sun-azimuth", "DEGREES", "For --env sky", MEMBER(environment.sun_azimuth_degrees),
               -360.0f, 360.0f),
        on_off("transparent", "Leave the background empty", MEMBER(transparent)),
        choice("aov", "What the picture records", MEMBER(aov)),
        on_off("denoise", "Tracer: remove the noise that is left", MEMBER(denoise)),
        on_off("shadows", "Rasteriser: cast shadows", MEMBER(raster.shadows)),
        on_off("ambient-occlusion", "Rasteriser: darken corners", MEMBER(raster.ambient_occlusion)),
        on_off("wireframe", "Rasteriser: draw edges", MEMBER(raster.wireframe)),
        on_off("culling", "Rasteriser: skip hidden geometry", MEMBER(raster.culling)),
        text("animation", "NAME|INDEX", "One of the file's animations", MEMBER(pose.animation)),
        number("at", "SECONDS", "The moment to show, of that animation or the first",
               MEMBER(pose.seconds), 0.0, 1e9),
        text("variant", "NAME|INDEX", "One of the file's material variants", MEMBER(pose.variant)),
        choice("tonemap", "From light to display values", MEMBER(display.tone_map)),
        number("exposure", "EV", "In stops", MEMBER(display.exposure_ev), -64.0f, 64.0f),
        on_off("auto-exposure",
               "Correct a black or burnt-out picture; off with --exposure or --env",
               MEMBER(display.auto_exposure)),
    };
}

#undef MEMBER

/// Whoever sets the light or the exposure wants to see exactly that.
bool fixes_exposure(const Choices& choices) {
    const auto environment = choices.find("env");
    return choices.contains("exposure") ||
           (environment != choices.end() && environment->second != "auto");
}

Camera file_camera(const Scene& scene, std::string_view wanted) {
    std::string known;
    for (const NamedCamera& entry : scene.cameras)
        if (entry.name == wanted) return entry.camera;
    for (size_t i = 0; i < scene.cameras.size(); ++i) {
        if (wanted == std::to_string(i)) return scene.cameras[i].camera;
        known += fmt::format("{} {} '{}'", i == 0 ? "" : ",", i, scene.cameras[i].name);
    }
    throw Error(fmt::format("{}: there is no camera '{}'; it has{}", scene.name, wanted,
                            known.empty() ? " none" : known));
}

Camera starting_camera(const Scene& scene, const Settings& settings, const Choices& choices) {
    if (const auto chosen = choices.find("camera"); chosen != choices.end())
        return file_camera(scene, chosen->second);
    const bool placed = choices.contains("eye") || choices.contains("target");
    if (!placed && !scene.cameras.empty()) return scene.cameras.front().camera;
    const double aspect = static_cast<double>(settings.width) / settings.height;
    Camera camera = frame_scene(scene, settings.up, aspect, settings.camera.fov_degrees);
    if (!scene.cameras.empty()) camera.eye = scene.cameras.front().camera.eye;
    return camera;
}

}  // namespace

std::span<const SettingField> setting_fields() {
    static const std::vector<SettingField> fields = make_fields();
    return fields;
}

Choices describe(const Settings& settings) {
    Choices choices;
    for (const SettingField& entry : setting_fields()) choices[entry.name] = entry.print(settings);
    return choices;
}

Settings with_choices(Settings settings, const Choices& choices) {
    if (fixes_exposure(choices)) settings.display.auto_exposure = false;
    for (const SettingField& entry : setting_fields()) {
        const auto chosen = choices.find(entry.name);
        if (chosen == choices.end()) continue;
        try {
            entry.parse(settings, chosen->second);
        } catch (const UsageError& error) {
            throw UsageError(fmt::format("--{}: {}", entry.name, error.what()));
        }
    }
    if (!mode_has_aov(settings.mode, settings.aov)) {
        throw UsageError(fmt::format("--aov {} does not exist with --mode {}",
                                     named(settings.aov).name, named(settings.mode).name));
    }
    return settings;
}

Choices overlay(Choices base, const Choices& later) {
    if (fixes_exposure(later)) base.erase("auto-exposure");
    if (later.contains("up")) base.erase("camera-up");
    if (later.contains("camera")) {
        for (const char* key : {"eye", "target", "camera-up", "fov", "orthographic", "aperture"})
            base.erase(key);
    }
    for (const auto& [key, value] : later) base[key] = value;
    return base;
}

std::string check_environment(const EnvironmentSource& source) {
    if (source.kind != EnvironmentKind::file) return {};
    const uint64_t dropped = count_not_finite(read_linear_image(source.file));
    if (dropped == 0) return {};
    return fmt::format("{}: texels made black for being NaN or infinite: {}", source.file.string(),
                       dropped);
}

Settings choose_settings(const Scene& scene, const Choices& choices) {
    // Framing depends on the size, field of view and up axis; the camera choices then refine it.
    Settings settings = with_choices({.up = scene.up}, choices);
    settings.camera = starting_camera(scene, settings, choices);
    settings = with_choices(settings, choices);
    if (settings.camera.eye == settings.camera.target)
        throw UsageError("--eye and --target are the same point");
    return settings;
}

}  // namespace triptych
