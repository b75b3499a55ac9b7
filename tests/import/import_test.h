#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "render/image/image_file.h"
#include "render/import/import.h"
#include "tests/support/test_files.h"

namespace triptych::test {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Triangle = std::array<DVec3, 3>;

/// Every triangle drawn, in the file's coordinates.
std::vector<Triangle> triangles_of(const Scene& scene);

/// The sum of the triangles' areas.
double area_of(const Scene& scene);

/// Empty if the scene keeps every promise made to the backends.
std::string fault_in(const Scene& scene);

inline const Mesh& first_mesh(const LoadedScene& loaded) {
    return loaded.scene->mesh_of(loaded.scene->instances.at(0));
}

inline const Material& first_material(const LoadedScene& loaded) {
    return loaded.scene->materials.at(loaded.scene->instances.at(0).material);
}

/// Throws if the slot is empty.
inline const Texture& first_texture(const LoadedScene& loaded, TextureSlot slot) {
    return loaded.scene->textures.at(first_material(loaded).map(slot).texture);
}

/// Matches a vector of the same length, to five digits.
template <class Vector>
auto is_near(Vector expected, double tolerance = 1e-5) {
    const auto close = [=](const auto& actual) {
        for (int i = 0; i < Vector::length(); ++i) {
            if (!(std::abs(static_cast<double>(actual[i]) - expected[i]) <= tolerance))
                return false;
        }
        return true;
    };
    return testing::Truly(close);
}

/// The bytes of some values, little-endian.
template <class T>
std::string raw(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string replaced(std::string text, std::string_view from, std::string_view to);

class ImportTest : public testing::Test {
protected:
    /// Writes a file and loads it. The result must be a valid scene.
    LoadedScene load(const std::string& name, std::string_view bytes,
                     const LoadOptions& options = {});

    /// The message with which loading fails. It must be one line that starts with the file's name.
    std::string refusal(const std::string& name, std::string_view bytes,
                        const LoadOptions& options = {});

    /// Writes a PNG or JPEG of one row.
    void write_picture(const std::string& name, const std::vector<Rgba8>& pixels);

    TemporaryFolder folder;
};

}  // namespace triptych::test

namespace glm {

template <length_t n, class T>
void PrintTo(const vec<n, T>& v, std::ostream* out) {  // NOLINT(readability-identifier-naming)
    for (length_t i = 0; i < n; ++i) *out << (i == 0 ? "(" : ", ") << +v[i];
    *out << ")";
}

}  // namespace glm
