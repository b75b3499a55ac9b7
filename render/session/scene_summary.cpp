#include "render/session/scene_summary.h"

#include <fmt/format.h>

#include "render/session/json.h"
#include "render/session/settings/names.h"
#include "render/session/text.h"

namespace triptych {
namespace {

uint64_t vertex_count(const Scene& scene) {
    uint64_t count = 0;
    for (const auto& mesh : scene.meshes) count += mesh->positions.size();
    return count;
}

std::string coordinates(DVec3 point) {
    // Survey coordinates need more digits than a model near the origin.
    const int digits = glm::length(point) < 1e4 ? 5 : 10;
    return fmt::format("{0:.{3}g}, {1:.{3}g}, {2:.{3}g}", point.x, point.y, point.z, digits);
}

}  // namespace

std::vector<Fact> scene_facts(const LoadedScene& loaded) {
    const Scene& scene = *loaded.scene;
    const LoadReport& report = loaded.report;
    std::vector<Fact> facts{{"Format", report.format}};
    if (report.file_bytes > 0) facts.push_back({"File size", byte_size(report.file_bytes)});
    facts.push_back({"Loaded in", duration(report.seconds * 1e3)});
    facts.push_back({"Triangles", grouped(report.triangles)});
    const auto count_if_any = [&](const char* label, uint64_t count, const std::string& note = "") {
        if (count > 0) facts.push_back({label, grouped(count) + note});
    };
    count_if_any("Lines", report.lines);
    count_if_any("Points", report.points);
    count_if_any("Vertices", vertex_count(scene));
    count_if_any("Meshes", scene.meshes.size());
    count_if_any("Instances", scene.instances.size());
    count_if_any("Materials", scene.materials.size());
    count_if_any("Textures", scene.textures.size(), " (" + byte_size(report.texture_bytes) + ")");
    count_if_any("Lights", scene.lights.size());
    count_if_any("Cameras", scene.cameras.size());
    const DVec3 size = report.upper - report.lower;
    facts.push_back(
        {"Dimensions", fmt::format("{:.4g} x {:.4g} x {:.4g}", size.x, size.y, size.z)});
    facts.push_back({"From", coordinates(report.lower)});
    facts.push_back({"To", coordinates(report.upper)});
    facts.push_back({"Up axis", named(scene.up).label});
    return facts;
}

std::string scene_json(const LoadedScene& loaded) {
    const Scene& scene = *loaded.scene;
    const LoadReport& report = loaded.report;
    Json cameras = Json::array();
    for (const NamedCamera& camera : scene.cameras) cameras.push_back(camera.name);
    return json_text({
        {"version", 1},
        {"name", scene.name},
        {"format", report.format},
        {"file_bytes", report.file_bytes},
        {"load_seconds", report.seconds},
        {"triangles", report.triangles},
        {"lines", report.lines},
        {"points", report.points},
        {"vertices", vertex_count(scene)},
        {"meshes", scene.meshes.size()},
        {"instances", scene.instances.size()},
        {"materials", scene.materials.size()},
        {"textures", scene.textures.size()},
        {"texture_bytes", report.texture_bytes},
        {"lights", scene.lights.size()},
        {"cameras", cameras},
        {"bounds", {{"min", json_array(report.lower)}, {"max", json_array(report.upper)}}},
        {"up", named(scene.up).name},
        {"warnings", report.warnings},
        {"notes", report.notes},
    });
}

}  // namespace triptych
