#pragma once

#include "kernels/material/inputs.h"
#include "kernels/raster/shading/fragment.h"

namespace triptych::raster {

/// Reads maps over a pixel's footprint, for the material code that the tracer shares.
struct FilteredLookup {
    const TextureView* textures;
    std::array<Vec2, 2> uv, per_column, per_row;

    TRIPTYCH_HOST_DEVICE Vec4 operator()(const TextureBinding& map) const {
        const auto placed = [&](const std::array<Vec2, 2>& sets, float w) {
            return map.uv_transform * Vec3(map.uv_set == 0 ? sets[0] : sets[1], w);
        };
        return sample_texture(textures[map.texture], placed(uv, 1.0f), placed(per_column, 0.0f),
                              placed(per_row, 0.0f));
    }
};

/// What one sample sees, of any kind of primitive, in the tracer's terms.
struct SeenSurface {
    uint32_t instance;
    uint32_t primitive;  ///< In its mesh.
    Surface surface;
    FilteredLookup lookup;
    Vec3 position;
    Vec3 to_eye;
    float z;
    float distance;  ///< From the eye.
};

/// A point or a line faces the eye, unless it has normals.
TRIPTYCH_HOST_DEVICE inline void see_stroke(const ShadingContext& context, uint32_t id,
                                            SeenSurface& seen) {
    const DrawnMesh& drawn = context.geometry.instances[seen.instance];
    const InstanceView& source = context.scene.instances[seen.instance];
    seen.primitive = context.geometry.primitives[slot_of(drawn, id)];
    TriangleRef ends{&source, glm::uvec3(seen.primitive)};
    if (drawn.corners == 2) {
        const uint32_t* indices = source.mesh.indices + 2 * size_t{seen.primitive};
        ends.vertices = {indices[0], indices[1], indices[1]};
    }
    const Corners corners = world_corners(ends);
    const Vec3 along = corners.b - corners.a;
    const Vec2 at(saturate(glm::dot(seen.position - corners.a, along) /
                           max_of(glm::dot(along, along), 1e-36f)),
                  0.0f);
    Vec3 normal = seen.to_eye;
    if (source.mesh.normals)
        normal = normalize_or(source.normal_to_world * ends.interpolate(source.mesh.normals, at),
                              normal);
    seen.surface = {ends, at, corners, normal, normal, paint_at(ends, at)};
}

TRIPTYCH_HOST_DEVICE inline SeenSurface seen_surface(const ShadingContext& context,
                                                     uint32_t instance, uint64_t key, int32_t x,
                                                     int32_t y) {
    const View& view = context.view;
    const auto id = static_cast<uint32_t>(key);
    const Uv<float> offset = sample_offset<float>(view, x, y);
    const Vec3 sight = to_vec3(sight_through(view, offset));
    SeenSurface seen{.instance = instance,
                     .lookup = {context.scene.textures.data()},
                     .to_eye = -glm::normalize(sight)};
    if (context.geometry.instances[instance].corners == 3) {
        const Fragment<float> fragment(context, instance, static_cast<int32_t>(id), offset);
        const InstanceView& source = context.scene.instances[instance];
        seen.primitive = static_cast<uint32_t>(fragment.primitive);
        seen.surface = surface_at(triangle_in(source, seen.primitive),
                                  {fragment.barycentrics.u, fragment.barycentrics.v});
        seen.position = seen.surface.corners.at(seen.surface.barycentrics);
        seen.z = fragment.z;
        for (int set = 0; set < 2; ++set) {
            const auto uvs =
                fragment.uvs(set == 1 && source.mesh.uv1 ? source.mesh.uv1 : source.mesh.uv0);
            const Uv<float> across = uvs.change(fragment.per_column),
                            down = uvs.change(fragment.per_row);
            seen.lookup.per_column[set] = {across.u, across.v};
            seen.lookup.per_row[set] = {down.u, down.v};
        }
    } else {
        seen.z = depth_to_z(view, key_depth(key));
        seen.position = view.eye + sight * seen.z;
        if (view.orthographic)
            seen.position +=
                (view.right * offset.u + view.down * offset.v) * square(view.pixel_size);
        see_stroke(context, id, seen);
    }
    seen.lookup.uv = {seen.surface.paint.uv0, seen.surface.paint.uv1};
    seen.distance = seen.z * glm::length(sight);
    return seen;
}

}  // namespace triptych::raster
