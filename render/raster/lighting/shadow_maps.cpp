#include "render/raster/lighting/shadow_maps.h"

#include <algorithm>
#include <utility>

#include "kernels/core/frame.h"

namespace triptych::raster {
namespace {

/// Gives a directional lamp an origin, axes and windows. The close window's size and place move
/// in steps, so that it stays the same while the camera moves a little.
void aim_beam(Lamp& lamp, const Box& bounds, const CameraView& camera) {
    const Frame frame = frame_around(lamp.light.direction, Vec3(1.0f, 0.0f, 0.0f));
    const auto radius_along = [&](Vec3 axis) {
        return 0.5f * glm::dot(glm::abs(axis), bounds.extent());
    };
    const float radius =
        1.02f * max_of(radius_along(frame.tangent), radius_along(frame.bitangent)) +
        1e-3f * bounds.diagonal();
    lamp.light.position =
        bounds.centre() - frame.normal * (radius_along(frame.normal) + 0.01f * radius);
    lamp.beam_right = frame.tangent;
    lamp.beam_down = frame.bitangent;
    lamp.windows[0] = {Vec2(0.0f), 2.0f * radius / beam_map_side};

    const float close =
        std::exp2(std::ceil(std::log2(max_of(camera.focus_distance, 1e-3f * radius))));
    if (close > 0.6f * radius) return;
    const Vec3 middle = camera.eye + camera.forward * (0.75f * camera.focus_distance);
    const float step = 0.25f * close;
    lamp.windows[1] = {glm::round(Vec2(frame.to_local(middle - lamp.light.position)) / step) * step,
                       2.0f * close / beam_map_side};
}

CameraView beam_camera(const Lamp& lamp, const BeamWindow& window) {
    return {.eye = lamp.light.position + lamp.beam_right * window.centre.x +
                   lamp.beam_down * window.centre.y,
            .right = lamp.beam_right,
            .up = -lamp.beam_down,
            .forward = lamp.light.direction,
            .half_extent = Vec2(0.5f * window.texel * beam_map_side),
            .width = beam_map_side,
            .height = beam_map_side,
            .orthographic = true};
}

CameraView cube_camera(const Lamp& lamp, int32_t face) {
    const glm::mat3 axes(1.0f);
    return {.eye = lamp.light.position,
            .right = axes[(face / 2 + 1) % 3],
            .up = -axes[(face / 2 + 2) % 3],
            .forward = axes[face / 2] * (face % 2 == 0 ? 1.0f : -1.0f),
            .half_extent = Vec2(cube_face_extent),
            .width = cube_map_side,
            .height = cube_map_side};
}

}  // namespace

void ShadowMaps::update(Processor& processor, DrawCall call, const Box& bounds,
                        const CameraView& camera, std::span<Lamp> lamps) {
    lamps = lamps.first(std::min(lamps.size(), most_lamps));
    const auto is_beam = [](const Lamp& lamp) { return lamp.light.kind == LightKind::directional; };
    const auto texels_of = [&](const Lamp& lamp) {
        return square<size_t>(shadow_map_side(lamp)) * (is_beam(lamp) ? 2 : 6);
    };
    size_t total = 0;
    for (const Lamp& lamp : lamps) total += texels_of(lamp);
    if (total * sizeof(float) > distances_.bytes()) forget();
    float* distances = distances_.reserve(processor, total);

    std::vector<Map> wanted;
    size_t offset = 0;
    for (Lamp& lamp : lamps) {
        lamp.shadow_maps = distances + offset;
        if (is_beam(lamp)) aim_beam(lamp, bounds, camera);
        const int32_t count = !is_beam(lamp) ? 6 : lamp.windows[1].texel > 0.0f ? 2 : 1;
        for (int32_t i = 0; i < count; ++i) {
            wanted.push_back({make_view(is_beam(lamp) ? beam_camera(lamp, lamp.windows[i])
                                                      : cube_camera(lamp, i),
                                        bounds),
                              offset + i * square<size_t>(shadow_map_side(lamp)), lamp.instance});
        }
        offset += texels_of(lamp);
    }

    const std::vector<Map> before = std::exchange(drawn_, {});
    call.pass = Pass::shadow;
    for (const Map& map : wanted) {
        if (std::ranges::find(before, map) != before.end()) continue;
        processor.begin_stage(Stage::shadow_maps);
        call.view = map.view;
        call.left_out =
            map.left_out == no_instance ? nullptr : call.geometry.instances + map.left_out;
        call.target = reserve_visibility(processor, scratch_, map.view.width, map.view.height);
        processor.draw(call);
        processor.run(StoreShadowMap{map.view, call.target, distances + map.offset},
                      whole_picture(map.view));
    }
    drawn_ = std::move(wanted);
}

}  // namespace triptych::raster
