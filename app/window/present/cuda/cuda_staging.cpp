// Every CUDA call of the window is in this file. The module has a CUDA runtime of its own, which
// shares the device's primary context, and so its memory, with the backends' runtime.

#include "app/window/present/staging.h"

// After GLAD, whose declarations stand in for the system's OpenGL header.
#include <cuda_gl_interop.h>
#include <fmt/format.h>

#include "kernels/core/error.h"
#include "kernels/cuda/stream.h"

namespace triptych::window {
namespace {

/// Interop fails under WSL2, over SSH, on software OpenGL and when another GPU drives the screen.
void require_shared_device() {
    int rendering = 0;
    cuda::check(cudaGetDevice(&rendering));
    int drawing = 0;
    unsigned count = 0;
    const bool on_cuda = cudaGLGetDevices(&count, &drawing, 1, cudaGLDeviceListAll) == cudaSuccess;
    if (on_cuda && count > 0 && drawing == rendering) return;
    if (on_cuda && count > 0) {
        throw DeviceError(
            fmt::format("the screen is on GPU {0}; set CUDA_VISIBLE_DEVICES={0} to "
                        "render there too",
                        drawing));
    }
    throw DeviceError(fmt::format(
        "OpenGL runs on {}, not on the CUDA device. On a laptop, set __NV_PRIME_RENDER_OFFLOAD=1 "
        "and __GLX_VENDOR_LIBRARY_NAME=nvidia",
        reinterpret_cast<const char*>(glGetString(GL_RENDERER))));
}

class InteropStaging : public Staging {
public:
    explicit InteropStaging(size_t pixels) {
        require_shared_device();
        allocate_pixel_buffer(buffer_, pixels);
        cuda::check(cudaGraphicsGLRegisterBuffer(&resource_, buffer_,
                                                 cudaGraphicsRegisterFlagsWriteDiscard));
    }

    ~InteropStaging() override {
        // Failures are ignored: after a fault, every CUDA call fails.
        if (mapped_) cudaGraphicsUnmapResources(1, &resource_, stream_);
        cudaGraphicsUnregisterResource(resource_);
    }

    PixelTarget map() override {
        cuda::check(cudaGraphicsMapResources(1, &resource_, stream_));
        mapped_ = true;
        void* memory = nullptr;
        size_t bytes = 0;
        cuda::check(cudaGraphicsResourceGetMappedPointer(&memory, &bytes, resource_));
        // Mapping orders only this stream after OpenGL, and the backend writes from another.
        stream_.synchronize();
        return {{static_cast<Rgba8*>(memory), bytes / sizeof(Rgba8)}, Memory::device};
    }

    void upload(PictureTexture& texture, uint32_t width, uint32_t height) override {
        mapped_ = false;
        cuda::check(cudaGraphicsUnmapResources(1, &resource_, stream_));
        texture.upload(width, height, nullptr, buffer_);
    }

private:
    cuda::Stream stream_{cudaStreamNonBlocking};  ///< So that it never waits for rendering.
    GlObject buffer_ = GlObject::buffer();
    cudaGraphicsResource_t resource_ = nullptr;
    bool mapped_ = false;
};

class PinnedStaging : public Staging {
public:
    explicit PinnedStaging(size_t pixels) {
        void* memory = nullptr;
        cuda::check(cudaMallocHost(&memory, pixels * sizeof(Rgba8)));
        pixels_ = {static_cast<Rgba8*>(memory), pixels};
    }

    ~PinnedStaging() override { cudaFreeHost(pixels_.data()); }

    PixelTarget map() override { return {pixels_}; }

    void upload(PictureTexture& texture, uint32_t width, uint32_t height) override {
        texture.upload(width, height, pixels_.data());
    }

private:
    std::span<Rgba8> pixels_;
};

}  // namespace

std::unique_ptr<Staging> make_cuda_staging(Transfer transfer, size_t pixels) {
    if (transfer == Transfer::interop) return std::make_unique<InteropStaging>(pixels);
    return std::make_unique<PinnedStaging>(pixels);
}

}  // namespace triptych::window
