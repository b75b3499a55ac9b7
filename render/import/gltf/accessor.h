#pragma once

#include <span>

#include "render/core/large_vector.h"
#include "render/import/gltf/document.h"

namespace triptych::gltf {

enum class ComponentType { i8 = 5120, u8, i16, u16, i32, u32, f32 };

size_t size_of(ComponentType type);

/// A typed array that lies wholly inside its memory, with any sparse values in place.
struct Accessor {
    const char* data = nullptr;
    size_t stride = 0;
    size_t count = 0;
    size_t components = 1;
    ComponentType type = ComponentType::f32;
    bool normalized = false;
    std::optional<Bytes> storage;  ///< Of `data`, where no buffer view holds it as it is.

    /// The elements in `selection`, or all if that is empty, as floats or vectors of floats.
    /// Components that the elements lack are one.
    template <class T>
    std::vector<T> read(std::span<const uint32_t> selection = {}) const {
        std::vector<T> values = large_vector<T>(selection.empty() ? count : selection.size());
        constexpr size_t float_bytes = sizeof(float);
        read_floats(reinterpret_cast<float*>(values.data()), sizeof(T) / float_bytes, selection);
        return values;
    }

    /// Every component of every element.
    std::vector<float> read_flat() const;

    std::vector<uint32_t> read_indices() const;

private:
    void read_floats(float* to, size_t width, std::span<const uint32_t> selection) const;
};

Accessor read_accessor(const Document& document, Json reference);

/// The contents of a KHR_draco_mesh_compression extension.
struct DracoData {
    std::vector<uint32_t> indices;  ///< Of triangles; empty for a point cloud.
    std::map<std::string, Accessor, std::less<>> attributes;
};

DracoData decode_draco(const Document& document, Json primitive);

}  // namespace triptych::gltf
