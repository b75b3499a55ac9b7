#pragma once

#include "render/raster/processor.h"

namespace triptych::raster {

/// What stays the same for all the frames of a picture.
struct Picture {
    Settings settings;
    CameraView camera;
    Box bounds;
    Box translucent_bounds;  ///< Empty if nothing is translucent.
    bool has_layered_surfaces = false;
    DrawCall call;  ///< With the scene and the geometry.
    Lighting lighting;
    FilmView film;
};

/// The steps of one frame, which are the same on every path, and their buffers.
class FrameRenderer {
public:
    explicit FrameRenderer(Processor& processor) : processor_(processor) {}

    /// Adds a frame to the film's mean of `earlier_frames`.
    void add_frame(const Picture& picture, uint32_t earlier_frames);

    void show_debug_view(const Picture& picture);

    size_t bytes() const;

private:
    ShadingContext draw_visibility(DrawCall& call, const Picture& picture, Vec2 jitter);
    OcclusionImage find_occlusion(const ShadingContext& context, Vec2 turn);
    void peel_translucent(DrawCall call, const ShadingContext& context, const Box& bounds,
                          Vec2 turn);

    Processor& processor_;
    Array<uint32_t> visibility_, layer_, ceiling_, found_, marks_;
    Array<float> occlusion_;
    glm::ivec2 occlusion_size_{0};
    Array<Vec4> colors_;
    Array<Veil> veils_;
};

}  // namespace triptych::raster
