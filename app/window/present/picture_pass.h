#pragma once

#include "app/window/present/texture.h"
#include "render/image/image.h"

namespace triptych::window {

/// Draws pictures into the window, over a checkerboard where they are transparent.
class PicturePass {
public:
    PicturePass();
    ~PicturePass();

    void clear(glm::ivec2 window_pixels) const;

    /// Stretches the texture over `area` pixels at the window's left, and draws the columns from
    /// `first_column` on.
    void draw(const PictureTexture& texture, glm::ivec2 area, int first_column, float scale) const;

private:
    GlObject vertex_array_ = GlObject::vertex_array();
    GLuint program_;
};

/// What has been drawn, and not yet swapped to the screen.
ByteImage read_back(glm::ivec2 window_pixels);

}  // namespace triptych::window
