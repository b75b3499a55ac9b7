#pragma once

#include <memory>
#include <vector>

#include "render/scene/scene.h"

namespace triptych::test {

enum class GlShading : uint8_t {
    flat,          ///< One colour, two-sided.
    triangle_ids,  ///< One more than the triangle's number in its mesh, in the 24 colour bits.
    textured,      ///< Base colour, trilinear, with alpha masks and back-face culling.
    anisotropic,   ///< The same with 8x anisotropic filtering, as the rasteriser has.
};

/// A scene's triangles, drawn as an ordinary OpenGL program would: indexed, from buffers, with one
/// call for each instance. Call start_llvmpipe() first. Its GL objects last as long as the context.
class GlScene {
public:
    GlScene(std::shared_ptr<const Scene> scene, GlShading shading, uint32_t width, uint32_t height);

    /// Clears, draws, and waits until that is done.
    void draw(const CameraView& camera) const;

    /// Alpha is zero where nothing was drawn.
    ByteImage read() const;

private:
    std::shared_ptr<const Scene> scene_;
    GlShading shading_;
    uint32_t width_, height_;
    uint32_t framebuffer_ = 0;
    uint32_t solid_program_ = 0, masked_program_ = 0;
    std::vector<uint32_t> vertex_arrays_;
    std::vector<uint32_t> textures_;  ///< The scene's, and then a white one.
};

}  // namespace triptych::test
