#include "render/raster/frame_renderer.h"

#include "kernels/sampling/hash.h"

namespace triptych::raster {
namespace {

/// Behind this many translucent surfaces, the opaque one is shown next.
constexpr int32_t most_layers = 64;

/// What differs between the frames of a still picture.
struct Variation {
    Vec2 jitter{0.0f};
    Vec3 wander{0.0f};
    Vec2 turn{1.0f, 0.0f};
};

/// Frame 0 has none. The rest follow additive sequences with irrational steps, so any run of them
/// is evenly spread.
Variation variation(uint32_t frame, uint32_t seed) {
    if (frame == 0) return {};
    const auto sequence = [&](uint32_t dimension, double step) {
        return static_cast<float>(glm::fract(to_unit_float(hash(seed, dimension)) + step * frame));
    };
    return {Vec2(sequence(0, 0.7548776662), sequence(1, 0.5698402910)) - 0.5f,
            square_to_sphere({sequence(2, 0.6180339887), sequence(3, 0.4142135624)}) * 0.87f,
            unit_circle(sequence(4, 0.2360679775))};
}

}  // namespace

ShadingContext FrameRenderer::draw_visibility(DrawCall& call, const Picture& picture, Vec2 jitter) {
    processor_.begin_stage(Stage::visibility);
    call.view = make_view(picture.camera, picture.bounds, jitter);
    call.target = reserve_visibility(processor_, visibility_, call.view.width, call.view.height);
    processor_.draw(call);
    return {.geometry = call.geometry,
            .scene = call.scene,
            .view = call.view,
            .visibility = call.target,
            .lighting = picture.lighting,
            .transparent = picture.settings.transparent,
            .wireframe = picture.settings.raster.wireframe};
}

void FrameRenderer::add_frame(const Picture& picture, uint32_t earlier_frames) {
    const uint32_t number = picture.settings.first_sample + earlier_frames;
    const Variation varied = variation(number, picture.settings.seed);
    DrawCall call = picture.call;
    call.pass = Pass::opaque;
    ShadingContext context = draw_visibility(call, picture, varied.jitter);
    const View& view = context.view;
    const size_t pixels = static_cast<size_t>(view.width) * view.height;
    context.lighting.wander = varied.wander;
    Vec4* spare = colors_.reserve(processor_, pixels);
    context.frame = {earlier_frames == 0 ? picture.film.pixels : spare, nullptr, view.width,
                     view.height};
    if (number == 0 && earlier_frames == 0)
        context.frame.marks =
            marks_.reserve(processor_, pixels + size_t{2} * block_pixels) + block_pixels;
    if (context.lighting.volume.probes) context.occlusion = find_occlusion(context, varied.turn);

    processor_.begin_stage(Stage::shading);
    processor_.run(ShadeBasic{context}, whole_picture(view));
    if (picture.has_layered_surfaces) processor_.run(ShadeLayered{context}, whole_picture(view));
    if (!picture.translucent_bounds.empty())
        peel_translucent(call, context, picture.translucent_bounds, varied.turn);

    processor_.begin_stage(Stage::film);
    if (earlier_frames > 0) {
        processor_.run(Accumulate{context.frame, picture.film, earlier_frames},
                       whole_picture(view));
    } else if (context.frame.marks) {
        processor_.run(SmoothEdges{context.frame, spare, context.transparent}, whole_picture(view));
        processor_.run(KeepSmoothedEdges{context.frame, spare}, whole_picture(view));
    }
}

void FrameRenderer::show_debug_view(const Picture& picture) {
    DrawCall call = picture.call;
    call.pass = picture.settings.aov == Aov::overdraw ? Pass::overdraw : Pass::surfaces;
    const ShadingContext context = draw_visibility(call, picture, Vec2(0.0f));
    processor_.begin_stage(Stage::shading);
    processor_.run(ShowDebugView{context, picture.film}, whole_picture(context.view));
}

OcclusionImage FrameRenderer::find_occlusion(const ShadingContext& context, Vec2 turn) {
    constexpr float radius_in_probes = 2.0f;
    processor_.begin_stage(Stage::occlusion);
    const glm::ivec2 size = (glm::ivec2(context.view.width, context.view.height) + 1) / 2;
    OcclusionImage image{.width = size.x, .height = size.y};
    image.z = occlusion_.reserve(processor_, 3 * image.plane_size());
    image.noisy = image.z + image.plane_size();
    image.smooth = image.noisy + image.plane_size();
    if (size != occlusion_size_) processor_.clear(image.z, 3 * image.plane_size() * sizeof(float));
    occlusion_size_ = size;

    const Rect area{0, 0, size.x - 1, size.y - 1};
    processor_.run(HalveDepth{context.view, context.visibility, image}, area);
    processor_.run(FindOcclusion{context.view, image,
                                 radius_in_probes * context.lighting.volume.spacing, turn},
                   area);
    processor_.run(SmoothOcclusion{context.view, image}, area);
    return image;
}

void FrameRenderer::peel_translucent(DrawCall call, const ShadingContext& context,
                                     const Box& bounds, Vec2 turn) {
    const View& view = context.view;
    const Vec3 half_extent =
        0.5f * bounds.extent() + 1e-5f * (bounds.diagonal() + glm::length(bounds.centre()));
    const Rect area = project_box<float>(view, clip_transform(view, Affine(1.0f)), bounds.centre(),
                                         half_extent, 1.0f)
                          .rect;
    if (area.empty()) return;

    processor_.begin_stage(Stage::translucency);
    const Peeling peeling{
        .context = context,
        .layer = reserve_visibility(processor_, layer_, view.width, view.height),
        .ceiling = reserve_visibility(processor_, ceiling_, view.width, view.height),
        .veils = veils_.reserve(processor_, static_cast<size_t>(view.width) * view.height),
        .found = found_.reserve(processor_, 1),
        .turn = turn};
    call.pass = Pass::translucent;
    call.target = peeling.layer;
    call.ceiling = peeling.ceiling;
    processor_.run(StartPeeling{peeling}, area);
    uint32_t found = 1;
    for (int32_t layer = 0; layer < most_layers && found != 0; ++layer) {
        processor_.clear(peeling.found, sizeof(found));
        processor_.draw(call);
        processor_.run(PeelLayer{peeling}, area);
        processor_.copy(&found, peeling.found, sizeof(found));
    }
    processor_.run(LookThrough{peeling}, area);
    processor_.run(FinishPeeling{peeling}, area);
}

size_t FrameRenderer::bytes() const {
    return visibility_.bytes() + layer_.bytes() + ceiling_.bytes() + marks_.bytes() +
           occlusion_.bytes() + colors_.bytes() + veils_.bytes();
}

}  // namespace triptych::raster
