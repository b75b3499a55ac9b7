#pragma once

#include <memory>

#include "app/window/present/texture.h"
#include "render/backend/backend.h"

namespace triptych::window {

/// How a frame gets from a backend to OpenGL.
enum class Transfer : uint8_t {
    interop,  ///< A kernel writes into the PBO; nothing leaves the GPU.
    copy,     ///< From the GPU to pinned host memory, and back.
    mapped,   ///< The host writes into the PBO.
};

inline const char* transfer_name(Transfer transfer) {
    return transfer == Transfer::interop ? "interop"
           : transfer == Transfer::copy  ? "copy"
                                         : "mapped";
}

/// Memory that a backend fills and a texture is then loaded from. It may be destroyed while mapped.
class Staging {
public:
    virtual ~Staging() = default;

    /// Any thread may write to the result until upload(). The old contents are lost.
    virtual PixelTarget map() = 0;
    virtual void upload(PictureTexture& texture, uint32_t width, uint32_t height) = 0;
};

/// Only a `mapped` one never throws DeviceError, here or in its members.
std::unique_ptr<Staging> make_staging(Transfer transfer, size_t pixels);

/// What make_staging() uses for the other two.
std::unique_ptr<Staging> make_cuda_staging(Transfer transfer, size_t pixels);

/// Gives a PBO room for `pixels`.
void allocate_pixel_buffer(GLuint buffer, size_t pixels);

}  // namespace triptych::window
