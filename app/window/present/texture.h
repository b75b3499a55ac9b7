#pragma once

#include "app/window/present/gl_object.h"
#include "kernels/core/math.h"

namespace triptych::window {

/// Display pixels that OpenGL can draw.
class PictureTexture {
public:
    /// From host memory, or from the start of `pixel_buffer` if that is not zero.
    void upload(uint32_t width, uint32_t height, const Rgba8* pixels, GLuint pixel_buffer = 0) {
        const glm::ivec2 size(width, height);
        glBindTexture(GL_TEXTURE_2D, texture_);
        if (size != size_) {
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                         nullptr);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
            size_ = size;
        }
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixel_buffer);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    }

    bool empty() const { return size_.x == 0; }
    GLuint name() const { return texture_; }

private:
    GlObject texture_ = GlObject::texture();
    glm::ivec2 size_{0};
};

}  // namespace triptych::window
