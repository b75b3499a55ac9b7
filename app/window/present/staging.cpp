#include "app/window/present/staging.h"

#include "kernels/core/error.h"

namespace triptych::window {
namespace {

class MappedStaging : public Staging {
public:
    explicit MappedStaging(size_t pixels) : pixels_(pixels) {
        allocate_pixel_buffer(buffer_, pixels);
    }

    PixelTarget map() override {
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_);
        void* memory = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, pixels_ * sizeof(Rgba8),
                                        GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        if (memory == nullptr) throw Error("OpenGL has no memory for a frame of this size");
        return {{static_cast<Rgba8*>(memory), pixels_}};
    }

    void upload(PictureTexture& texture, uint32_t width, uint32_t height) override {
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_);
        glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        texture.upload(width, height, nullptr, buffer_);
    }

private:
    size_t pixels_;
    GlObject buffer_ = GlObject::buffer();
};

}  // namespace

void allocate_pixel_buffer(GLuint buffer, size_t pixels) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, pixels * sizeof(Rgba8), nullptr, GL_STREAM_DRAW);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

std::unique_ptr<Staging> make_staging(Transfer transfer, size_t pixels) {
    if (transfer == Transfer::mapped) return std::make_unique<MappedStaging>(pixels);
#if TRIPTYCH_CUDA
    return make_cuda_staging(transfer, pixels);
#else
    throw DeviceError("this build has no CUDA");
#endif
}

}  // namespace triptych::window
