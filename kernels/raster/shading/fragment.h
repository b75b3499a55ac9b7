#pragma once

#include "kernels/raster/lighting/lighting.h"
#include "kernels/raster/screen/ambient_occlusion.h"
#include "kernels/raster/screen/frame_image.h"
#include "kernels/raster/texel.h"
#include "kernels/raster/visibility/meshlet.h"
#include "kernels/scene/surface.h"

namespace triptych::raster {

/// What the shading passes read and write.
struct ShadingContext {
    Geometry geometry;
    SceneView scene;
    View view;
    VisibilityBuffer visibility;
    Lighting lighting;
    OcclusionImage occlusion;
    FrameImage frame;
    bool transparent = false;
    bool wireframe = false;
};

/// A sample's offset from the line of sight, in pixels.
template <class F>
TRIPTYCH_HOST_DEVICE inline Uv<F> sample_offset(const View& view, const IntOf<F>& x,
                                                const IntOf<F>& y) {
    return {to_float((x << subpixel_bits) - view.centre.x) * (1.0f / subpixels),
            to_float((y << subpixel_bits) - view.centre.y) * (1.0f / subpixels)};
}

/// From the eye through a sample; its part along the line of sight is 1.
template <class F>
TRIPTYCH_HOST_DEVICE inline Triple<F> sight_through(const View& view, const Uv<F>& offset) {
    if (view.orthographic) return view.forward;
    const float scale = square(view.pixel_size);
    return Triple<F>(view.forward) + Triple<F>(view.right * scale) * offset.u +
           Triple<F>(view.down * scale) * offset.v;
}

/// An attribute over a triangle: its value at the first corner, and from there to the others.
template <class T>
struct Varying {
    T first, to_second, to_third;

    template <class F>
    TRIPTYCH_HOST_DEVICE T change(const Uv<F>& by) const {
        return to_second * by.u + to_third * by.v;
    }

    template <class F>
    TRIPTYCH_HOST_DEVICE T at(const Uv<F>& barycentrics) const {
        return first + change(barycentrics);
    }
};

/// The point of a triangle that a sample sees. The barycentrics are perspective-correct, and their
/// derivatives are exact, so no neighbouring pixel is needed to choose a mip level.
template <class F>
struct Fragment {
    using Int = IntOf<F>;

    bool one_triangle;  ///< In all the lanes, which then need no gathers.
    Int primitive;      ///< In its mesh.
    std::array<Int, 3> vertices;
    Varying<Triple<F>> positions;  ///< In the mesh's own space.
    Uv<F> barycentrics, per_column, per_row;
    F z;

    TRIPTYCH_HOST_DEVICE Fragment(const ShadingContext& context, uint32_t instance, const Int& id,
                                  const Uv<F>& offset)
        : one_triangle(all_alike(id)) {
        const InstanceView& source = context.scene.instances[instance];
        const DrawnMesh& drawn = context.geometry.instances[instance];
        if (one_triangle) {
            const uint32_t index = context.geometry.primitives[slot_of(drawn, first_lane(id))];
            const glm::ivec3 corners(triangle_in(source, index).vertices);
            primitive = static_cast<int32_t>(index);
            vertices = {corners.x, corners.y, corners.z};
        } else {
            primitive = gather(context.geometry.primitives, slot_of(drawn, id));
            const auto two = gather_pairs(source.mesh.indices, primitive * 3);
            vertices = {two[0], two[1], gather(source.mesh.indices + 2, primitive * 3)};
        }
        positions = triples(source.mesh.positions);

        // Sheared so that the sample is at the origin, and relative to the first corner: both keep
        // the precision of a small triangle.
        const Affine to_clip = clip_transform(context.view, source.to_world);
        const bool flat = context.view.orthographic;
        const auto sheared = [&](const Triple<F>& p, float w_if_flat) {
            const F w = flat ? F(w_if_flat) : p.z;
            return Triple<F>(p.x - offset.u * w, p.y - offset.v * w, w);
        };
        const Varying<Triple<F>> clip{apply(to_clip, positions.first),
                                      rotated(glm::mat3(to_clip), positions.to_second),
                                      rotated(glm::mat3(to_clip), positions.to_third)};
        const Triple<F> corner = sheared(clip.first, 1.0f);
        const Triple<F> second = sheared(clip.to_second, 0.0f),
                        third = sheared(clip.to_third, 0.0f);
        const F area = second.x * third.y - second.y * third.x;
        const F scale = select(abs_of(area) > 1e-36f, F(1.0f) / area, F(0.0f));
        // Snapping can put a sample a hair outside the true triangle.
        barycentrics.u = clamp_to_unit((corner.y * third.x - corner.x * third.y) * scale);
        barycentrics.v = min_of(clamp_to_unit((corner.x * second.y - corner.y * second.x) * scale),
                                F(1.0f) - barycentrics.u);
        z = clip.at(barycentrics).z;
        const F rate = flat ? scale : scale * z;
        per_column = {third.y * rate, -second.y * rate};
        per_row = {-third.x * rate, second.x * rate};
    }

    /// The first three floats of each element of an attribute.
    template <class T>
    TRIPTYCH_HOST_DEVICE Varying<Triple<F>> triples(const T* attribute) const {
        const auto read = [&](const Int& vertex) {
            if (one_triangle) return Triple<F>(Vec3(attribute[first_lane(vertex)]));
            const Int index = vertex * int32_t{sizeof(T) / sizeof(float)};
            const auto two = Lanes<F>::gather_two(&attribute->x, index);
            return Triple<F>(two[0], two[1], gather(&attribute->z, index));
        };
        const Triple<F> first = read(vertices[0]);
        return {first, read(vertices[1]) - first, read(vertices[2]) - first};
    }

    /// Zero if the mesh has none.
    TRIPTYCH_HOST_DEVICE Varying<Uv<F>> uvs(const Vec2* attribute) const {
        if (!attribute) return {{0.0f, 0.0f}, {0.0f, 0.0f}, {0.0f, 0.0f}};
        const auto read = [&](const Int& vertex) {
            if (one_triangle)
                return Uv<F>{attribute[first_lane(vertex)].x, attribute[first_lane(vertex)].y};
            const auto two = Lanes<F>::gather_two(&attribute->x, vertex + vertex);
            return Uv<F>{two[0], two[1]};
        };
        const Uv<F> first = read(vertices[0]);
        return {first, read(vertices[1]) - first, read(vertices[2]) - first};
    }

    TRIPTYCH_HOST_DEVICE Triple<F> color(const Rgba16* attribute) const {
        const auto read = [&](const Int& vertex) {
            const auto two =
                gather_pairs(reinterpret_cast<const uint32_t*>(attribute), vertex + vertex);
            return Triple<F>(to_float(two[0] & 0xffff), to_float((two[0] >> 16) & 0xffff),
                             to_float(two[1] & 0xffff));
        };
        const Triple<F> first = read(vertices[0]);
        return Varying<Triple<F>>{first, read(vertices[1]) - first, read(vertices[2]) - first}.at(
                   barycentrics) *
               F(1.0f / 65535.0f);
    }

    /// Darkens a bright colour, and lightens a dark one, within a pixel of the triangle's edges.
    TRIPTYCH_HOST_DEVICE Triple<F> with_wireframe(const Triple<F>& shaded) const {
        const auto pixels_away = [](const F& weight, const F& dx, const F& dy) {
            return weight * inverse_sqrt(max_of(dx * dx + dy * dy, F(1e-30f)));
        };
        const F nearest = min_of(min_of(pixels_away(barycentrics.u, per_column.u, per_row.u),
                                        pixels_away(barycentrics.v, per_column.v, per_row.v)),
                                 pixels_away(F(1.0f) - barycentrics.u - barycentrics.v,
                                             per_column.u + per_column.v, per_row.u + per_row.v));
        const F brightness = min_of(dot(shaded, Triple<F>(F(1.0f / 3.0f))), F(0.5f));
        const Triple<F> ink = Triple<F>(Vec3(0.02f, 0.35f, 0.6f)) * (brightness * 0.5f + 0.03f);
        return blend(shaded, ink, clamp_to_unit(F(1.1f) - nearest));
    }
};

}  // namespace triptych::raster
