#include <draco/compression/decode.h>

#include "render/import/gltf/accessor.h"

namespace triptych::gltf {
namespace {

ComponentType component_type(draco::DataType type) {
    switch (type) {
        case draco::DT_INT8: return ComponentType::i8;
        case draco::DT_UINT8: return ComponentType::u8;
        case draco::DT_INT16: return ComponentType::i16;
        case draco::DT_UINT16: return ComponentType::u16;
        case draco::DT_INT32: return ComponentType::i32;
        case draco::DT_UINT32: return ComponentType::u32;
        case draco::DT_FLOAT32: return ComponentType::f32;
        default: throw Error("a Draco attribute has a type that glTF does not allow");
    }
}

Accessor unpack(const draco::PointAttribute& attribute, uint32_t point_count) {
    Accessor accessor{.count = point_count,
                      .components = attribute.num_components(),
                      .type = component_type(attribute.data_type())};
    accessor.stride = accessor.components * size_of(accessor.type);
    accessor.storage = Bytes(accessor.count * accessor.stride);
    accessor.data = accessor.storage->data();
    for (uint32_t i = 0; i < point_count; ++i) {
        const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(i));
        if (value.value() >= attribute.size()) throw Error("its Draco data is damaged");
        std::memcpy(accessor.storage->data() + i * accessor.stride, attribute.GetAddress(value),
                    accessor.stride);
    }
    return accessor;
}

}  // namespace

DracoData decode_draco(const Document& document, Json primitive) {
    const Json extension = primitive.extension("KHR_draco_mesh_compression");
    const std::string_view packed = document.view(extension["bufferView"]).bytes;
    draco::DecoderBuffer buffer;
    buffer.Init(packed.data(), packed.size());
    auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!decoded.ok()) {
        throw Error(fmt::format("its Draco data is damaged ({})", decoded.status().error_msg()));
    }
    const draco::PointCloud& cloud = *decoded.value();

    DracoData data;
    if (const auto* mesh = dynamic_cast<const draco::Mesh*>(&cloud)) {
        data.indices.reserve(size_t{3} * mesh->num_faces());
        for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
            for (const draco::PointIndex corner : mesh->face(face)) {
                data.indices.push_back(corner.value());
            }
        }
    }
    for (const Json id : extension["attributes"].members()) {
        const Json declared = primitive["attributes"][id.key()];
        if (!declared) continue;
        const draco::PointAttribute* attribute = cloud.GetAttributeByUniqueId(id.size());
        if (!attribute) id.reject("not in the Draco data");
        Accessor accessor = unpack(*attribute, cloud.num_points());
        accessor.normalized = document.at("accessors", declared)["normalized"].flag();
        data.attributes.emplace(id.key(), std::move(accessor));
    }
    return data;
}

}  // namespace triptych::gltf
