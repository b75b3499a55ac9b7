#include "tests/import/import_test.h"

namespace triptych::test {
namespace {

std::string fault_in(const Mesh& mesh) {
    const size_t count = mesh.positions.size();
    for (const size_t size : {mesh.normals.size(), mesh.tangents.size(), mesh.uvs[0].size(),
                              mesh.uvs[1].size(), mesh.colors.size()}) {
        if (size != 0 && size != count) return "an attribute has the wrong length";
    }
    if (mesh.indices.size() % static_cast<size_t>(mesh.topology) != 0) return "spare indices";
    if (std::ranges::any_of(mesh.indices, [&](uint32_t i) { return i >= count; }))
        return "a bad index";
    if (!std::ranges::all_of(mesh.positions, is_finite)) return "a position is not finite";
    const auto is_unit = [](Vec3 v) { return std::abs(glm::length(v) - 1.0f) < 1e-4f; };
    if (!std::ranges::all_of(mesh.normals, is_unit)) return "a normal is not of unit length";
    for (const Vec4 tangent : mesh.tangents) {
        if (!is_unit(Vec3(tangent)) || std::abs(tangent.w) != 1.0f) return "a bad tangent";
    }
    for (const std::vector<Vec2>& uvs : mesh.uvs) {
        if (!std::ranges::all_of(uvs, [](Vec2 uv) { return is_finite(Vec3(uv, 0)); }))
            return "a bad UV";
    }
    return "";
}

}  // namespace

std::vector<Triangle> triangles_of(const Scene& scene) {
    std::vector<Triangle> triangles;
    for (const Instance& instance : scene.instances) {
        const Mesh& mesh = scene.mesh_of(instance);
        for (size_t i = 0; mesh.topology == Topology::triangles && i < mesh.indices.size(); ++i) {
            if (i % 3 == 0) triangles.emplace_back();
            const Vec3 position =
                transform_point(instance.to_world, mesh.positions[mesh.indices[i]]);
            triangles.back()[i % 3] = scene.origin + DVec3(position);
        }
    }
    return triangles;
}

double area_of(const Scene& scene) {
    double area = 0.0;
    for (const auto& [a, b, c] : triangles_of(scene))
        area += glm::length(glm::cross(b - a, c - a)) / 2;
    return area;
}

std::string fault_in(const Scene& scene) {
    for (const auto& mesh : scene.meshes) {
        if (std::string fault = fault_in(*mesh); !fault.empty()) return fault;
    }
    for (const Instance& instance : scene.instances) {
        if (instance.mesh >= scene.meshes.size()) return "a bad mesh index";
        if (instance.material >= scene.materials.size()) return "a bad material index";
        if (scene.mesh_of(instance).primitive_count() == 0) return "an empty mesh is drawn";
    }
    for (const Material& material : scene.materials) {
        if (!is_finite(Vec3(material.base_color) + material.emission)) return "a bad colour";
        for (const TextureBinding& map : material.maps) {
            if (map.texture >= std::ssize(scene.textures) || map.uv_set > 1) return "a bad map";
        }
    }
    for (const Texture& texture : scene.textures) {
        if (!texture.image || texture.image->pixels.empty()) return "an empty texture";
    }
    if (scene.material_names.size() != scene.materials.size()) return "a material has no name";
    if (scene.bounds.empty() || !std::isfinite(scene.bounds.diagonal())) return "bad bounds";
    return "";
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    EXPECT_THAT(text, HasSubstr(std::string(from)));
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

LoadedScene ImportTest::load(const std::string& name, std::string_view bytes,
                             const LoadOptions& options) {
    LoadedScene loaded = load_scene(folder.write(name, bytes), options);
    EXPECT_EQ(fault_in(*loaded.scene), "");
    return loaded;
}

std::string ImportTest::refusal(const std::string& name, std::string_view bytes,
                                const LoadOptions& options) {
    const std::filesystem::path file = folder.write(name, bytes);
    try {
        load_scene(file, options);
    } catch (const Error& error) {
        EXPECT_THAT(error.what(),
                    AllOf(testing::StartsWith(file.string() + ": "), Not(HasSubstr("\n"))));
        return error.what();
    }
    ADD_FAILURE() << name << " was accepted";
    return "";
}

void ImportTest::write_picture(const std::string& name, const std::vector<Rgba8>& pixels) {
    ByteImage image(pixels.size(), 1);
    image.pixels = pixels;
    write_image(folder.write(name, ""), image);
}

}  // namespace triptych::test
