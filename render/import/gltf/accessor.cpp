#include "render/import/gltf/accessor.h"

#include "render/core/byte_reader.h"
#include "render/core/parallel.h"

namespace triptych::gltf {
namespace {

/// Calls `visit` with a zero of the C++ type.
template <class Visit>
auto with_type(ComponentType type, const Visit& visit) {
    switch (type) {
        case ComponentType::i8: return visit(int8_t{});
        case ComponentType::u8: return visit(uint8_t{});
        case ComponentType::i16: return visit(int16_t{});
        case ComponentType::u16: return visit(uint16_t{});
        case ComponentType::i32: return visit(int32_t{});
        case ComponentType::u32: return visit(uint32_t{});
        default: return visit(float{});
    }
}

ComponentType component_type(Json code) {
    const size_t value = code.size();
    if (value < static_cast<size_t>(ComponentType::i8) ||
        value > static_cast<size_t>(ComponentType::f32)) {
        code.reject("unknown");
    }
    return static_cast<ComponentType>(value);
}

size_t component_count(Json type) {
    static const std::map<std::string_view, size_t> counts{{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3},
                                                           {"VEC4", 4},   {"MAT2", 4}, {"MAT3", 9},
                                                           {"MAT4", 16}};
    const auto found = counts.find(type.text());
    if (found == counts.end()) type.reject("unknown");
    return found->second;
}

/// Points `accessor` at the buffer view and offset that `source` names.
void locate(Accessor& accessor, const Document& document, Json source) {
    const BufferView& view = document.view(source["bufferView"]);
    const size_t offset = source["byteOffset"].size(0);
    const size_t element_bytes = accessor.components * size_of(accessor.type);
    accessor.stride = view.stride != 0 ? view.stride : element_bytes;
    if (accessor.stride < element_bytes) throw Error("its elements overlap");
    const size_t end =
        offset + (accessor.count == 0 ? 0 : (accessor.count - 1) * accessor.stride + element_bytes);
    if (end > view.bytes.size()) {
        throw Error(fmt::format("its {} elements end at byte {}, but its buffer view has only {}",
                                accessor.count, end, view.bytes.size()));
    }
    accessor.data = view.bytes.data() + offset;
}

void point_at_zeros(Accessor& accessor, const Document& document) {
    // It stands beside real data with as many elements, so the file's size bounds its count.
    static constexpr std::array<char, 64> zeros{};
    if (accessor.count > (size_t{1} << 20) + 16 * document.data_bytes()) {
        throw Error(fmt::format("its {} elements are more than the file holds", accessor.count));
    }
    accessor.data = zeros.data();
}

void apply_sparse(Accessor& accessor, const Document& document, Json sparse) {
    Accessor indices{.count = sparse["count"].size(),
                     .type = component_type(sparse["indices"]["componentType"])};
    Accessor values{
        .count = indices.count, .components = accessor.components, .type = accessor.type};
    locate(indices, document, sparse["indices"]);
    locate(values, document, sparse["values"]);

    const size_t element_bytes = accessor.components * size_of(accessor.type);
    accessor.storage = Bytes(accessor.count * element_bytes);
    char* dense = accessor.storage->data();
    for_each_item(accessor.count, [&](size_t i) {
        std::memcpy(dense + i * element_bytes, accessor.data + i * accessor.stride, element_bytes);
    });
    const char* value = values.data;
    for (const size_t index : indices.read_indices()) {
        if (index >= accessor.count)
            throw Error(fmt::format("sparse index {} is out of range", index));
        std::memcpy(dense + index * element_bytes, value, element_bytes);
        value += values.stride;
    }
    accessor.data = dense;
    accessor.stride = element_bytes;
}

}  // namespace

size_t size_of(ComponentType type) {
    return with_type(type, [](auto zero) { return sizeof(zero); });
}

void Accessor::read_floats(float* to, size_t width, std::span<const uint32_t> selection) const {
    if (type == ComponentType::f32 && width == components && stride == width * sizeof(float) &&
        selection.empty() && std::endian::native == std::endian::little) {
        return for_each_block(count, [&](size_t first, size_t end) {
            std::memcpy(to + first * width, data + first * stride, (end - first) * stride);
        });
    }
    with_type(type, [&]<class T>(T) {
        const bool scales = normalized && std::is_integral_v<T>;
        const float top = static_cast<float>(std::numeric_limits<T>::max());
        for_each_item(selection.empty() ? count : selection.size(), [&](size_t i) {
            const char* element = data + (selection.empty() ? i : selection[i]) * stride;
            for (size_t c = 0; c < width; ++c) {
                float value = 1.0f;
                if (c < components) {
                    value = static_cast<float>(load<T>(element + c * sizeof(T)));
                    if (scales) value = std::max(value / top, -1.0f);
                }
                to[i * width + c] = value;
            }
        });
    });
}

std::vector<float> Accessor::read_flat() const {
    std::vector<float> values(count * components);
    read_floats(values.data(), components, {});
    return values;
}

std::vector<uint32_t> Accessor::read_indices() const {
    if (type == ComponentType::f32 || components != 1) throw Error("indices must be whole numbers");
    std::vector<uint32_t> indices = large_vector<uint32_t>(count);
    with_type(type, [&]<class T>(T) {
        if constexpr (std::is_integral_v<T>) {
            for_each_item(count, [to = indices.data(), from = data, step = stride](size_t i) {
                to[i] = load<std::make_unsigned_t<T>>(from + i * step);
            });
        }
    });
    return indices;
}

Accessor read_accessor(const Document& document, Json reference) {
    const Json entry = document.at("accessors", reference);
    return within("accessor", reference.size(), [&] {
        Accessor accessor{.count = entry["count"].size(),
                          .components = component_count(entry["type"]),
                          .type = component_type(entry["componentType"]),
                          .normalized = entry["normalized"].flag()};
        if (entry["bufferView"]) {
            locate(accessor, document, entry);
        } else {
            point_at_zeros(accessor, document);
        }
        if (accessor.count > 3 * max_mesh_triangles) entry["count"].reject("above the limit");
        if (entry["sparse"]) apply_sparse(accessor, document, entry["sparse"]);
        return accessor;
    });
}

}  // namespace triptych::gltf
