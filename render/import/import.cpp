#include "render/import/import.h"

#include <set>

#include "render/core/parallel.h"
#include "render/core/stopwatch.h"
#include "render/import/common/geometry.h"
#include "render/import/readers.h"
#include "render/scene/bounds.h"
#include "scenes/builtin.h"

namespace triptych {
namespace {

namespace fs = std::filesystem;

Model read_model(const fs::path& file, ImportContext& context) {
    context.report("Reading", 0.0f);
    const Bytes contents = context.read(file);
    const std::string_view bytes = contents.view();
    if (bytes.empty()) throw Error("the file is empty");

    // A signature outranks the extension.
    const std::string extension = extension_of(file);
    if (bytes.starts_with("glTF")) return read_gltf(bytes, context);
    if (bytes.starts_with("ply\n") || bytes.starts_with("ply\r")) return read_ply(bytes, context);
    if (extension == ".gltf" || extension == ".glb") return read_gltf(bytes, context);
    if (extension == ".obj") return read_obj(bytes, context);
    if (extension == ".ply") return read_ply(bytes, context);
    if (extension == ".3mf") return read_3mf(bytes, context);
    if (extension == ".stl" || looks_like_stl(bytes)) return read_stl(bytes, context);
    if (assimp_reads(extension)) return read_with_assimp(bytes, context);
    throw Error("not a kind of scene file that can be opened, such as glTF, OBJ, PLY, STL or FBX");
}

uint64_t& count_of(LoadReport& report, Topology topology) {
    if (topology == Topology::triangles) return report.triangles;
    return topology == Topology::lines ? report.lines : report.points;
}

/// Counts primitives into the report, and returns the number of instances.
uint64_t count_contents(const Model& model, LoadReport& report) {
    uint64_t instances = 0;
    for (const Node& node : model.nodes) {
        if (!node.shape) continue;
        const uint64_t copies = std::max<size_t>(node.copies.size(), 1);
        for (const Part& part : model.shapes[*node.shape]) {
            const Geometry& geometry = model.geometries[part.geometry];
            const uint64_t kept = geometry.mesh->primitive_count();
            count_of(report, geometry.mesh->topology) += copies * (kept + geometry.dropped);
            if (kept > 0) instances += copies;
        }
        if (instances > max_instances) {
            throw Error(fmt::format("more than the limit of {} instances", max_instances));
        }
    }
    return instances;
}

void report_missing_uvs(const Model& model, ImportContext& context) {
    for (const Shape& shape : model.shapes) {
        for (const Part& part : shape) {
            const Mesh& mesh = *model.geometries[part.geometry].mesh;
            const auto lacks_uvs = [&](const TextureBinding& map) {
                return map.bound() && mesh.uvs[map.uv_set].empty();
            };
            if (mesh.indices.empty() ||
                std::ranges::none_of(model.materials[part.material].maps, lacks_uvs))
                continue;
            context.warn(
                fmt::format("material {} has a map, but its mesh lacks texture coordinates for it",
                            in_quotes(model.material_names[part.material])));
        }
    }
}

/// Moves the model, and those of its meshes that need it, to where floats are dense.
void recentre(Model& model, DVec3 origin) {
    model.origin = origin;
    for_each_index(model.geometries.size(), [&](size_t i) {
        Geometry& geometry = model.geometries[i];
        const Box box = bounds_of(geometry.mesh->positions);
        if (box.empty()) return;
        const Vec3 shift(origin_for(box.centre(), box.diagonal()));
        if (shift == Vec3(0.0f)) return;
        auto moved = std::make_shared<Mesh>(*geometry.mesh);
        for (Vec3& position : moved->positions) position -= shift;
        geometry.mesh = std::move(moved);
        geometry.offset += shift;
    });
}

Scene arrange(Model& model, const Pose& pose, ImportContext& context) {
    Scene scene = pose_scene(model, pose);
    if (scene.instances.empty()) {
        const std::vector<std::string> warnings = context.findings().warnings;
        throw Error("the file has nothing to draw" +
                    (warnings.empty() ? "" : " (" + warnings[0] + ")"));
    }
    if (!is_usable_position(scene.bounds.lower) || !is_usable_position(scene.bounds.upper)) {
        throw Error(fmt::format("the scene reaches beyond the limit of {}", max_coordinate));
    }
    // Far out, a small scene's own size is lost to rounding, so that is the least assumed.
    const Vec3 centre = scene.bounds.centre();
    const DVec3 origin = origin_for(
        centre, std::max(scene.bounds.diagonal(), max_component(glm::abs(centre)) * 0x1p-23f));
    if (origin == DVec3(0.0)) return scene;
    recentre(model, origin);
    context.note(fmt::format("drawn relative to ({}, {}, {}), to keep its precision", origin.x,
                             origin.y, origin.z));
    return pose_scene(model, pose);
}

LoadedScene load_file(const fs::path& file, const LoadOptions& options) {
    ImportContext context(file, options);
    auto model = std::make_shared<Model>(read_model(file, context));
    context.check_files_unchanged();
    model->name = printable(file.filename().string());
    context.report("Arranging", 0.95f);

    report_missing_uvs(*model, context);
    LoadReport counts;
    const uint64_t instances = count_contents(*model, counts);
    Pose pose;
    if (!options.variant.empty())
        pose.variant = choose(model->variants, options.variant, "variant");
    auto scene = std::make_shared<Scene>(arrange(*model, pose, context));
    context.warn_count("instances scaled to nothing or placed at no finite position, left out",
                       instances - std::min<uint64_t>(instances, scene->instances.size()));
    context.report("Arranging", 1.0f);

    LoadReport report = context.findings();
    report.triangles = counts.triangles;
    report.lines = counts.lines;
    report.points = counts.points;
    report.variants = model->variants;
    for (const Clip& clip : model->clips) report.animations.push_back(clip.name);
    return {std::move(scene), std::move(report), std::move(model)};
}

LoadedScene describe_builtin(Scene scene) {
    const LoadReport report{.format = "built-in",
                            .triangles = scene.count(Topology::triangles),
                            .lines = scene.count(Topology::lines),
                            .points = scene.count(Topology::points)};
    return {std::make_shared<Scene>(std::move(scene)), report, nullptr};
}

void measure(const Scene& scene, LoadReport& report) {
    report.lower = scene.origin + DVec3(scene.bounds.lower);
    report.upper = scene.origin + DVec3(scene.bounds.upper);
    const auto bytes_of = [](const auto&... lists) {
        return (std::span(lists).size_bytes() + ...);
    };
    for (const auto& mesh : scene.meshes) {
        report.geometry_bytes += bytes_of(mesh->indices, mesh->positions, mesh->normals,
                                          mesh->tangents, mesh->uvs[0], mesh->uvs[1], mesh->colors);
    }
    std::set<const ByteImage*> images;
    for (const Texture& texture : scene.textures) images.insert(texture.image.get());
    for (const ByteImage* image : images) report.texture_bytes += bytes_of(image->pixels);
}

}  // namespace

LoadedScene load_scene(const fs::path& source, const LoadOptions& options) {
    const Stopwatch stopwatch;
    LoadedScene loaded = naming_file(source, [&] {
        std::error_code ignored;
        if (!fs::is_regular_file(source, ignored)) {
            std::optional<Scene> builtin = make_builtin_scene(source.string());
            if (builtin) return describe_builtin(std::move(*builtin));
        }
        return load_file(source, options);
    });
    measure(*loaded.scene, loaded.report);
    loaded.report.seconds = stopwatch.elapsed().count();
    return loaded;
}

}  // namespace triptych
