#include "tests/peers/load_samples.h"

#include <fmt/compile.h>

#include "render/core/parallel.h"

namespace triptych::test {
namespace {

class Torus {
public:
    explicit Torus(size_t triangles)
        : side_(std::max<uint32_t>(std::lround(std::sqrt(triangles / 2.0)), 3)),
          positions_(vertices()) {
        for_each_item(vertices(), [&](size_t i) {
            const Vec2 angle = 2.0f * pi * uv(i);
            const float radius =
                0.3f + 0.02f * std::abs(std::sin(9 * angle.x) * std::sin(5 * angle.y));
            positions_[i] = Vec3(std::cos(angle.x), std::sin(angle.x), 0.0f) + radius * normal(i);
        });
    }

    size_t vertices() const { return size_t{side_} * side_; }
    size_t triangles() const { return 2 * vertices(); }
    Vec3 position(size_t i) const { return positions_[i]; }
    Vec2 uv(size_t i) const { return Vec2(i % side_, i / side_) / static_cast<float>(side_); }

    Vec3 normal(size_t i) const {
        const Vec2 a = 2.0f * pi * uv(i);
        return {std::cos(a.x) * std::cos(a.y), std::sin(a.x) * std::cos(a.y), std::sin(a.y)};
    }

    glm::uvec3 triangle(size_t i) const {
        const auto at = [&](uint32_t right, uint32_t up) {
            return (i / 2 / side_ + up) % side_ * side_ + (i / 2 + right) % side_;
        };
        return i % 2 == 0 ? glm::uvec3(at(0, 0), at(1, 0), at(1, 1))
                          : glm::uvec3(at(0, 0), at(1, 1), at(0, 1));
    }

private:
    uint32_t side_;
    std::vector<Vec3> positions_;
};

/// What `write(text, i)` appends for each item, in order.
template <class Write>
std::string for_all(size_t count, const Write& write) {
    const auto blocks = map_blocks(count, [&](size_t first, size_t end) {
        std::string text;
        for (size_t i = first; i < end; ++i) write(text, i);
        return text;
    });
    std::string whole;
    for (const std::string& block : blocks) whole += block;
    return whole;
}

void add_line(std::string& text, std::string_view start, Vec3 v) {
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}{:.6f} {:.6f} {:.6f}\n"), start, v.x,
                   v.y, v.z);
}

template <class... Values>
void add_raw(std::string& bytes, const Values&... values) {
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
}

template <bool with_attributes>
std::string obj(size_t triangles) {
    const Torus torus(triangles);
    const auto vertex = [&](std::string& text, size_t i) {
        add_line(text, "v ", torus.position(i));
        if (!with_attributes) return;
        add_line(text, "vt ", Vec3(torus.uv(i), 0.0f));
        add_line(text, "vn ", torus.normal(i));
    };
    const auto face = [&](std::string& text, size_t i) {
        text += 'f';
        for (int k = 0; k < 3; ++k) {
            const uint32_t v = torus.triangle(i)[k] + 1;
            fmt::format_to(std::back_inserter(text), FMT_COMPILE(" {}"), v);
            if (with_attributes)
                fmt::format_to(std::back_inserter(text), FMT_COMPILE("/{}/{}"), v, v);
        }
        text += '\n';
    };
    return for_all(torus.vertices(), vertex) + for_all(torus.triangles(), face);
}

template <bool binary>
std::string ply(size_t triangles) {
    const Torus torus(triangles);
    const auto vertex = [&](std::string& text, size_t i) {
        binary ? add_raw(text, torus.position(i)) : add_line(text, "", torus.position(i));
    };
    const auto face = [&](std::string& text, size_t i) {
        const glm::uvec3 v = torus.triangle(i);
        if (binary) return add_raw(text, '\3', v);
        fmt::format_to(std::back_inserter(text), FMT_COMPILE("3 {} {} {}\n"), v.x, v.y, v.z);
    };
    return fmt::format(
               "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
               "property float z\nelement face {}\nproperty list uchar int "
               "vertex_indices\nend_header\n",
               binary ? "binary_little_endian" : "ascii", torus.vertices(), torus.triangles()) +
           for_all(torus.vertices(), vertex) + for_all(torus.triangles(), face);
}

template <bool binary>
std::string stl(size_t triangles) {
    const Torus torus(triangles);
    const std::string facets = for_all(torus.triangles(), [&](std::string& text, size_t i) {
        const glm::uvec3 v = torus.triangle(i);
        if (binary) {
            return add_raw(text, torus.normal(v.x), torus.position(v.x), torus.position(v.y),
                           torus.position(v.z), uint16_t{0});
        }
        add_line(text, "facet normal ", torus.normal(v.x));
        text += "outer loop\n";
        for (int k = 0; k < 3; ++k) add_line(text, "vertex ", torus.position(v[k]));
        text += "endloop\nendfacet\n";
    });
    if (!binary) return "solid torus\n" + facets + "endsolid torus\n";
    std::string header(80, ' ');
    add_raw(header, static_cast<uint32_t>(torus.triangles()));
    return header + facets;
}

std::string glb(size_t triangles) {
    const Torus torus(triangles);
    const size_t count = torus.vertices();
    const std::string data =
        for_all(count, [&](std::string& bytes, size_t i) { add_raw(bytes, torus.position(i)); }) +
        for_all(count, [&](std::string& bytes, size_t i) { add_raw(bytes, torus.normal(i)); }) +
        for_all(count, [&](std::string& bytes, size_t i) { add_raw(bytes, torus.uv(i)); }) +
        for_all(2 * count,
                [&](std::string& bytes, size_t i) { add_raw(bytes, torus.triangle(i)); });
    std::string accessors;
    size_t offset = 0;
    for (const int width : {3, 3, 2}) {
        accessors += fmt::format(
            R"({{"bufferView":0,"byteOffset":{},"type":"VEC{}","componentType":5126,"count":{}}},)",
            offset, width, count);
        offset += count * width * sizeof(float);
    }
    std::string json = fmt::format(
        R"({{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0}}],)"
        R"("meshes":[{{"primitives":[{{"indices":3,"attributes":{{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2}}}}]}}],)"
        R"("buffers":[{{"byteLength":{0}}}],"bufferViews":[{{"buffer":0,"byteLength":{0}}}],)"
        R"("accessors":[{1}{{"bufferView":0,"byteOffset":{2},"type":"SCALAR","componentType":5125,"count":{3}}}]}})",
        data.size(), accessors, offset, 6 * count);
    json.append(-json.size() % 4, ' ');
    std::string file = "glTF";
    add_raw(file, glm::uvec3(2, 28 + json.size() + data.size(), json.size()));
    file += "JSON" + json;
    add_raw(file, static_cast<uint32_t>(data.size()), "BIN");
    return file + data;
}

}  // namespace

std::vector<SampleFormat> sample_formats() {
    return {{"GLB", "a.glb", glb},
            {"OBJ, positions", "a.obj", obj<false>},
            {"OBJ, with UVs and normals", "a.obj", obj<true>},
            {"PLY, binary", "a.ply", ply<true>},
            {"PLY, text", "a.ply", ply<false>},
            {"STL, binary", "a.stl", stl<true>},
            {"STL, text", "a.stl", stl<false>}};
}

}  // namespace triptych::test
