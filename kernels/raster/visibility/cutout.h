#pragma once

#include "kernels/raster/texel.h"
#include "kernels/raster/visibility/draw_call.h"
#include "kernels/scene/surface.h"

namespace triptych::raster {

/// Where a blended surface has to be either there or not, as in a shadow map or a debug view.
inline constexpr float blend_cutoff = 0.5f;

/// The alpha test of one triangle. It reads the map at full resolution, as the tracer does:
/// mipmapped alpha would thin out foliage with distance.
class Cutout {
public:
    /// `origin` is the sample from which keeps() counts.
    TRIPTYCH_HOST_DEVICE Cutout(const DrawCall& call, uint32_t instance, uint32_t id,
                                glm::ivec2 origin) {
        const InstanceView& source = call.scene.instances[instance];
        const MaterialView& material = call.scene.materials[source.material];
        const TriangleRef triangle = triangle_in(
            source, call.geometry.primitives[slot_of(call.geometry.instances[instance], id)]);
        const TextureBinding& map = material.map(TextureSlot::base_color);
        texture_ = map.bound() ? &call.scene.textures[map.texture] : nullptr;
        cutoff_ = material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : blend_cutoff;

        const View& view = call.view;
        const Affine to_clip = clip_transform(view, source.to_world);
        const Vec2 shift = Vec2(origin) - Vec2(view.centre) * (1.0f / subpixels);
        std::array<Vec3, 3> p;
        for (int k = 0; k < 3; ++k) {
            const Vec3 clip = transform_point(to_clip, source.mesh.positions[triangle.vertices[k]]);
            const float w = view.orthographic ? 1.0f : clip.z;
            p[k] = Vec3(Vec2(clip) - shift * w, w);
            const Paint paint = paint_at(triangle, Vec2(k == 1, k == 2));
            values_[k] =
                Vec3(map.uv_transform * Vec3(map.uv_set == 0 ? paint.uv0 : paint.uv1, 1.0f),
                     material.base_color.w * paint.color.w);
        }
        weights_ = {glm::cross(p[1], p[2]), glm::cross(p[2], p[0]), glm::cross(p[0], p[1])};
    }

    template <class F>
    TRIPTYCH_HOST_DEVICE MaskOf<F> keeps(const F& columns, const F& rows) const {
        const auto weight = [&](int k) {
            return columns * weights_[k].x + rows * weights_[k].y + weights_[k].z;
        };
        const F second = weight(1), third = weight(2);
        const F scale = F(1.0f) / (weight(0) + second + third);
        const Triple<F> value = Triple<F>(values_[0]) +
                                Triple<F>(values_[1] - values_[0]) * clamp_to_unit(second * scale) +
                                Triple<F>(values_[2] - values_[0]) * clamp_to_unit(third * scale);
        const F mapped = texture_ ? sample_alpha(*texture_, Uv<F>{value.x, value.y}) : F(1.0f);
        return value.z * mapped >= cutoff_;
    }

private:
    std::array<Vec3, 3> weights_;  ///< Unnormalised barycentric coordinates, as screen planes.
    std::array<Vec3, 3> values_;   ///< Each corner's u, v and alpha.
    const TextureView* texture_;
    float cutoff_;
};

}  // namespace triptych::raster
