#pragma once

#include "kernels/cuda/arena.h"
#include "render/scene/scene_tables.h"

namespace triptych {

/// Whether images also go into texture memory, for sample_texture().
enum class TextureUnits : uint8_t { no, yes };

/// A copy of a scene's tables on the GPU.
class DeviceScene {
public:
    explicit DeviceScene(const SceneTables& tables, TextureUnits units = TextureUnits::yes);

    const SceneView& view() const { return view_; }
    size_t bytes() const { return arena_.bytes() + texture_bytes_; }

private:
    struct FreeArray {
        void operator()(cudaMipmappedArray_t array) const { cudaFreeMipmappedArray(array); }
    };

    /// Owns a cudaTextureObject_t.
    class TextureObject {
    public:
        TextureObject(cudaMipmappedArray_t array, const TextureView& texture);
        ~TextureObject() { cudaDestroyTextureObject(handle_); }
        TextureObject(const TextureObject&) = delete;
        TextureObject& operator=(const TextureObject&) = delete;

        cudaTextureObject_t handle() const { return handle_; }

    private:
        cudaTextureObject_t handle_ = 0;
    };

    cudaMipmappedArray_t upload_levels(const TextureView& texture);

    cuda::Arena arena_;
    std::vector<std::unique_ptr<cudaMipmappedArray, FreeArray>> arrays_;
    std::vector<std::unique_ptr<TextureObject>> texture_objects_;
    size_t texture_bytes_ = 0;
    SceneView view_;
};

}  // namespace triptych
