#include "render/bench/ray_benchmark.h"

#include <fmt/format.h>

#include <algorithm>

#include "render/backend/paths.h"
#include "render/bench/bench_scene.h"
#include "render/bench/ray_sets.h"
#include "render/scene/scene_tables.h"
#include "render/session/json.h"
#include "render/trace/ray_caster.h"

namespace triptych {
namespace {

constexpr int format_version = 1;
constexpr size_t checked_rays = 20'000;

bool is_hit(const Hit& hit) {
    return hit.found();
}

bool is_hit(uint32_t occluded) {
    return occluded != 0;
}

bool matches(const Hit& hit, const Hit& expected, float scene_size) {
    if (!hit.found() || !expected.found()) return hit.found() == expected.found();
    return std::abs(hit.t - expected.t) <= 1e-4f * expected.t + 1e-6f * scene_size;
}

bool matches(uint32_t occluded, const Hit& expected, float) {
    return occluded == (expected.found() ? 1 : 0);
}

template <class Result>
RaySetResult summarize(const char* name, std::span<const Ray> rays, const Cast<Result>& cast,
                       RayCaster& reference, float scene_size) {
    if (rays.empty()) return {name};
    const size_t stride = (rays.size() / checked_rays) | 1;
    std::vector<Ray> sample;
    for (size_t i = 0; i < rays.size(); i += stride) sample.push_back(rays[i]);
    const std::vector<Hit> expected = reference.nearest(sample, RayKind::scattered, 1).results;

    const auto count = static_cast<double>(rays.size());
    const auto hits =
        std::ranges::count_if(cast.results, [](const Result& result) { return is_hit(result); });
    RaySetResult set{name, rays.size(), static_cast<double>(hits) / count,
                     1e-6 * count / cast.seconds, static_cast<uint32_t>(sample.size())};
    for (size_t i = 0; i < sample.size(); ++i)
        set.mismatched += !matches(cast.results[i * stride], expected[i], scene_size);
    return set;
}

}  // namespace

RayReport run_ray_benchmark(const Scene& scene, const Settings& settings, Progress& progress) {
    progress.report("building", 0.0f);
    const Path path = choose_path(settings.path).path;
    const std::shared_ptr<const Scene> bare = bare_geometry(scene);
    const SceneTables tables(bare, Mipmaps::no);
    const auto caster = make_ray_caster(path, bare);
    const auto reference = make_ray_caster(Path::reference, bare);
    const int repeats = path == Path::gpu ? 15 : (path == Path::cpu ? 3 : 1);
    const float size = scene.bounds.diagonal();
    const uint64_t triangles = tables.view().triangle_count;

    RayReport report{scene.name, probe_path(path).description, triangles,
                     caster->build_milliseconds(),
                     static_cast<double>(caster->bytes()) /
                         static_cast<double>(std::max<uint64_t>(triangles, 1))};
    std::vector<Ray> rays =
        primary_rays(camera_view(settings.camera, scene, settings.width, settings.height));
    RaySetResult occlusion;
    constexpr std::array names{"primary", "bounce 1", "bounce 2"};
    for (uint32_t depth = 0; depth < names.size(); ++depth) {
        progress.report(names[depth], static_cast<float>(depth + 1) / (names.size() + 1));
        const Cast<Hit> cast =
            caster->nearest(rays, depth == 0 ? RayKind::camera : RayKind::scattered, repeats);
        report.sets.push_back(summarize(names[depth], rays, cast, *reference, size));
        if (depth == 1)
            occlusion =
                summarize("occlusion", rays, caster->occluded(rays, repeats), *reference, size);
        if (depth < 2)
            rays = bounce_rays_from(tables.view(), rays, cast.results, 1e-5f * size,
                                    2 * settings.seed + depth);
    }
    report.sets.push_back(occlusion);
    return report;
}

std::string report_text(const RayReport& report) {
    std::string text = fmt::format(
        "{}: {} triangles on {}\nTree: {:.2f} ms, {:.0f} bytes per "
        "triangle\n\n{:<10}{:>10}{:>8}{:>10}  {}\n",
        report.scene, report.triangles, report.hardware, report.build_milliseconds,
        report.bytes_per_triangle, "Rays", "Count", "Hit", "Mrays/s", "Against the reference");
    for (const RaySetResult& set : report.sets) {
        text += fmt::format("{:<10}{:>10}{:>7.1f}%{:>10}  {} of {} differ\n", set.name, set.rays,
                            100.0 * set.hit_share,
                            set.agrees() ? fmt::format("{:.1f}", set.mrays_per_second) : "withheld",
                            set.mismatched, set.checked);
    }
    return text;
}

std::string report_json(const RayReport& report) {
    Json sets = Json::array();
    for (const RaySetResult& set : report.sets) {
        sets.push_back({{"name", set.name},
                        {"rays", set.rays},
                        {"hit_share", set.hit_share},
                        {"mrays_per_second", set.agrees() ? Json(set.mrays_per_second) : Json()},
                        {"checked", set.checked},
                        {"mismatched", set.mismatched}});
    }
    const Json json{{"format", "triptych-ray-benchmark"},
                    {"version", format_version},
                    {"scene", report.scene},
                    {"hardware", report.hardware},
                    {"triangles", report.triangles},
                    {"build_ms", report.build_milliseconds},
                    {"bytes_per_triangle", report.bytes_per_triangle},
                    {"sets", sets}};
    return json_text(json);
}

}  // namespace triptych
