#include "render/scene/gpu/device_scene.h"

#include <map>

namespace triptych {
namespace {

cudaTextureAddressMode address_mode(Wrap wrap) {
    switch (wrap) {
        case Wrap::clamp: return cudaAddressModeClamp;
        case Wrap::mirror: return cudaAddressModeMirror;
        case Wrap::repeat: break;
    }
    return cudaAddressModeWrap;
}

}  // namespace

DeviceScene::TextureObject::TextureObject(cudaMipmappedArray_t array, const TextureView& texture) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeMipmappedArray;
    resource.res.mipmap.mipmap = array;

    const TextureSampler& sampler = texture.sampler;
    cudaTextureDesc reading{};
    reading.addressMode[0] = address_mode(sampler.wrap_u);
    reading.addressMode[1] = address_mode(sampler.wrap_v);
    reading.filterMode = sampler.nearest ? cudaFilterModePoint : cudaFilterModeLinear;
    reading.readMode = cudaReadModeNormalizedFloat;
    reading.sRGB = sampler.srgb;
    reading.normalizedCoords = 1;
    reading.maxAnisotropy = texture.level_count > 1 && !sampler.nearest ? max_anisotropy : 1;
    reading.mipmapFilterMode = cudaFilterModeLinear;
    reading.maxMipmapLevelClamp = static_cast<float>(texture.level_count - 1);
    cuda::check(cudaCreateTextureObject(&handle_, &resource, &reading, nullptr));
}

DeviceScene::DeviceScene(const SceneTables& tables, TextureUnits units) {
    const SceneView& host = tables.view();
    std::vector<TextureView> textures(host.textures.begin(), host.textures.end());
    std::map<std::pair<const void*, const void*>, cudaMipmappedArray_t> uploaded;
    std::map<const Rgba8*, const Rgba8*> copies;
    for (size_t i = 0; i < textures.size(); ++i) {
        TextureView& texture = textures[i];
        if (units == TextureUnits::yes) {
            cudaMipmappedArray_t& array = uploaded[{texture.texels, texture.levels}];
            if (!array) array = upload_levels(texture);
            texture_objects_.push_back(std::make_unique<TextureObject>(array, texture));
            texture.device_texture = texture_objects_.back()->handle();
        }
        const Rgba8*& copy = copies[texture.texels];
        if (!copy) copy = arena_(tables.scene().textures[i].image->pixels);
        texture.texels = copy;
        texture.levels = nullptr;
    }
    std::vector<InstanceView> instances(host.instances.begin(), host.instances.end());
    view_ = tables.view(arena_, instances, textures);
}

cudaMipmappedArray_t DeviceScene::upload_levels(const TextureView& texture) {
    const cudaChannelFormatDesc format{8, 8, 8, 8, cudaChannelFormatKindUnsigned};
    cudaMipmappedArray_t array = nullptr;
    cuda::check(cudaMallocMipmappedArray(&array, &format, {texture.width, texture.height, 0},
                                         texture.level_count));
    arrays_.emplace_back(array);
    for (uint32_t level = 0; level < texture.level_count; ++level) {
        const size_t row_bytes = mip_size(texture.width, level) * sizeof(Rgba8);
        const size_t rows = mip_size(texture.height, level);
        cudaArray_t target = nullptr;
        cuda::check(cudaGetMipmappedArrayLevel(&target, array, level));
        cuda::check(cudaMemcpy2DToArray(target, 0, 0,
                                        level == 0 ? texture.texels : texture.levels[level],
                                        row_bytes, row_bytes, rows, cudaMemcpyHostToDevice));
        texture_bytes_ += row_bytes * rows;
    }
    return array;
}

}  // namespace triptych
