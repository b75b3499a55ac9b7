#include <algorithm>
#include <thread>

#include "app/window/model/opening.h"
#include "app/window/model/saving.h"
#include "app/window/panels/panels.h"
#include "app/window/panels/widgets.h"
#include "render/core/files.h"

namespace triptych::window {
namespace {

void draw_picture(Settings& settings) {
    choice_row("Show", settings.aov, [&](Aov aov) { return mode_has_aov(settings.mode, aov); });
    count_row("Samples", settings.samples, 1, 65536);
    if (settings.mode == Mode::trace) count_row("Bounces", settings.bounces, 1, max_bounces);
    choice_row("Tone map", settings.display.tone_map);
    slider_row("Exposure", settings.display.exposure_ev, -8.0f, 8.0f, "%+.1f EV");
    switch_row("Automatic exposure", settings.display.auto_exposure);
    switch_row("Transparent background", settings.transparent);
    if (settings.mode == Mode::trace) {
        switch_row("Denoise", settings.denoise);
        return;
    }
    switch_row("Shadows", settings.raster.shadows);
    switch_row("Ambient occlusion", settings.raster.ambient_occlusion);
    switch_row("Wireframe", settings.raster.wireframe);
    switch_row("Culling", settings.raster.culling);
}

void draw_light(Settings& settings) {
    EnvironmentSource& source = settings.environment;
    choice_row("Environment", source.kind, [&](EnvironmentKind kind) {
        return kind != EnvironmentKind::file || !source.file.empty();
    });
    if (source.kind == EnvironmentKind::uniform) color_row("Colour", source.radiance);
    if (source.kind == EnvironmentKind::sky) {
        slider_row("Sun height", source.sun_elevation_degrees, 0.0f, 90.0f, "%.0f°");
        slider_row("Sun direction", source.sun_azimuth_degrees, -180.0f, 180.0f, "%.0f°");
    }
    slider_row("Strength", settings.environment_strength, 0.01f, 100.0f, "%.2f",
               ImGuiSliderFlags_Logarithmic);
    slider_row("Rotation", settings.environment_rotation_degrees, -180.0f, 180.0f, "%.0f°");
    remark(source.kind == EnvironmentKind::file
               ? printable(source.file.filename().string())
               : "Drop an .hdr or .exr on the window to light with it.");
}

void draw_viewpoints(Viewer& viewer) {
    const Scene& scene = *viewer.document->scene();
    std::vector<std::string> names;
    std::string shown = "Free";
    for (const NamedCamera& entry : scene.cameras) {
        names.push_back(entry.name.empty() ? "Camera " + std::to_string(names.size())
                                           : printable(entry.name));
        if (entry.camera == viewer.settings.camera) shown = names.back();
    }
    for (const std::filesystem::path& file : viewer.saved_views)
        names.push_back(printable(file.stem().string()));
    const std::optional<size_t> clicked =
        names.empty() ? std::nullopt : list_row("View", shown, names);
    if (clicked && *clicked < scene.cameras.size()) {
        viewer.settings.camera = scene.cameras[*clicked].camera;
    } else if (clicked) {
        open_file(viewer, viewer.saved_views[*clicked - scene.cameras.size()]);
    }
}

void draw_camera(Viewer& viewer) {
    Settings& settings = viewer.settings;
    Camera& camera = settings.camera;
    draw_viewpoints(viewer);
    if (auto fov = static_cast<float>(camera.fov_degrees);
        slider_row("Field of view", fov, 5.0f, 120.0f, "%.0f°"))
        camera.fov_degrees = fov;
    const double distance = glm::distance(camera.eye, camera.target);
    if (auto percent = static_cast<float>(100 * camera.lens_radius / distance);
        settings.mode == Mode::trace && slider_row("Aperture", percent, 0.0f, 5.0f, "%.1f%%"))
        camera.lens_radius = distance * percent / 100;
    if (choice_row("Up axis", settings.up)) {
        camera = frame_scene(*viewer.document->scene(), settings.up,
                             1.0 * settings.width / settings.height, camera.fov_degrees);
    }
    switch_row("Orthographic", camera.orthographic);
    switch_row("Turntable", viewer.turntable);
    if (button("Frame", 0.5f)) viewer.frame_selection();
    ImGui::SameLine();
    if (button("Save view", 0.5f)) save_view(viewer);
}

void draw_advanced(Settings& settings) {
    const uint32_t cores = std::max(1u, std::thread::hardware_concurrency());
    if (uint32_t threads = settings.threads == 0 ? cores : settings.threads;
        count_row("CPU threads", threads, 1, cores))
        settings.threads = threads == cores ? 0 : threads;
    row_label("Seed");
    constexpr uint32_t step = 1;
    ImGui::InputScalar("##seed", ImGuiDataType_U32, &settings.seed, &step);
}

}  // namespace

void draw_render_tab(Viewer& viewer) {
    if (section("Timing")) draw_timings(viewer);
    draw_timeline(viewer);
    if (section("Picture")) draw_picture(viewer.settings);
    if (section("Light", false)) draw_light(viewer.settings);
    if (section("Camera", false)) draw_camera(viewer);
    if (section("Threads and seed", false)) draw_advanced(viewer.settings);
}

}  // namespace triptych::window
