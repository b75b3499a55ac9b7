#pragma once

#include "kernels/raster/shading/fragment.h"
#include "kernels/raster/shading/reflectance.h"

namespace triptych::raster {

/// Triangles with the metal-roughness material, which most of any scene is, and the backdrop.
/// All lanes of a call belong to one instance.
struct ShadeBasic {
    ShadingContext context;

    TRIPTYCH_HOST_DEVICE void operator()(int32_t x, int32_t y) const {
        const uint64_t key = context.visibility.key(context.visibility.layout.index(x, y));
        const auto id = static_cast<int32_t>(key);
        Shaded<float> color;
        if (key == 0) {
            color = background<float>(x, y);
        } else {
            const uint32_t instance =
                instance_of(context.geometry, static_cast<uint32_t>(id) >> meshlet_bits);
            if (context.geometry.instances[instance].layered) return;
            color = surface<float>(instance, id, x, y);
        }
        write_pixel(context.frame, x, y, color);
    }

    template <class F>
    TRIPTYCH_HOST_DEVICE Shaded<F> background(const IntOf<F>& x, const IntOf<F>& y) const {
        if (context.transparent) return {Vec3(0.0f), 0.0f, 0};
        const Triple<F> sight = sight_through(context.view, sample_offset<F>(context.view, x, y));
        return {backdrop(context.lighting.backdrop, sight), 0.0f, 0};
    }

    template <class F>
    TRIPTYCH_HOST_DEVICE Shaded<F> surface(uint32_t instance, const IntOf<F>& id, const IntOf<F>& x,
                                           const IntOf<F>& y) const {
        const InstanceView& source = context.scene.instances[instance];
        const MaterialView& material = context.scene.materials[source.material];
        const Uv<F> offset = sample_offset<F>(context.view, x, y);
        const Fragment<F> fragment(context, instance, id, offset);
        const Maps<F> maps{context.scene.textures.data(), material, source.mesh, fragment,
                           fragment.uvs(material.bound_maps != 0 ? source.mesh.uv0 : nullptr)};

        Triple<F> color = Triple<F>(Vec3(material.base_color)) * maps.read(TextureSlot::base_color);
        if (source.mesh.colors) color = color * fragment.color(source.mesh.colors);
        Triple<F> smooth(F(0.0f));
        if (!material.unlit) {
            color = lit(source, maps, color, -unit(sight_through(context.view, offset)),
                        openness_at(context.view, context.occlusion, x, y, fragment.z), smooth);
        }
        return {context.wireframe ? fragment.with_wireframe(color) : color, 1.0f,
                surface_tag(instance, fragment.z, smooth)};
    }

private:
    template <class F>
    struct Maps {
        const TextureView* textures;
        const MaterialView& material;
        const MeshView& mesh;
        const Fragment<F>& fragment;
        Varying<Uv<F>> first_set;

        TRIPTYCH_HOST_DEVICE Varying<Uv<F>> coordinates(const TextureBinding& map) const {
            const Varying<Uv<F>> set =
                map.uv_set != 0 && mesh.uv1 ? fragment.uvs(mesh.uv1) : first_set;
            return {transformed(map, set.first, 1.0f), transformed(map, set.to_second, 0.0f),
                    transformed(map, set.to_third, 0.0f)};
        }

        /// White if there is no such map.
        TRIPTYCH_HOST_DEVICE Triple<F> read(TextureSlot slot) const {
            if (!material.has(slot)) return Vec3(1.0f);
            const TextureBinding& map = material.map(slot);
            const Varying<Uv<F>> uv = coordinates(map);
            return sample_color(textures[map.texture], uv.at(fragment.barycentrics),
                                uv.change(fragment.per_column), uv.change(fragment.per_row));
        }
    };

    /// mapped_normal() and tangents_at(), for any number of lanes.
    template <class F>
    TRIPTYCH_HOST_DEVICE static Triple<F> bumped(const InstanceView& source, const Maps<F>& maps,
                                                 const Triple<F>& normal) {
        if (!maps.material.has(TextureSlot::normal)) return normal;
        const Fragment<F>& fragment = maps.fragment;
        Triple<F> tangent;
        F handedness;
        if (source.mesh.tangents) {
            tangent = fragment.triples(source.mesh.tangents).at(fragment.barycentrics);
            handedness = gather(&source.mesh.tangents->w, fragment.vertices[0] << 2);
        } else {
            const Varying<Uv<F>> uv = maps.coordinates(maps.material.map(TextureSlot::normal));
            handedness = select(uv.to_second.u * uv.to_third.v < uv.to_second.v * uv.to_third.u,
                                F(1.0f), F(-1.0f));
            tangent = fragment.positions.change(Uv<F>{-uv.to_third.v, uv.to_second.v}) * handedness;
        }
        tangent = rotated(glm::mat3(source.to_world), tangent);
        tangent = unit(tangent - normal * dot(normal, tangent));
        const float scale = maps.material.normal_scale, mirror = source.mirrored ? -scale : scale;
        const Triple<F> local = maps.read(TextureSlot::normal) * F(2.0f) - Vec3(1.0f);
        return unit(tangent * (local.x * scale) +
                    cross(normal, tangent) *
                        (local.y * select(handedness < 0.0f, F(-mirror), F(mirror))) +
                    normal * max_of(local.z, F(1e-3f)));
    }

    /// terminator_lift()'s full height, for any number of lanes and towards the front.
    template <class F>
    TRIPTYCH_HOST_DEVICE static F bulge_at(const InstanceView& source, const Fragment<F>& fragment,
                                           const Varying<Triple<F>>& normals,
                                           const Triple<F>& geometric) {
        const Varying<Triple<F>>& positions = fragment.positions;
        const Uv<F>& b = fragment.barycentrics;
        const Triple<F> from_first = positions.change(b);
        const auto to_tangent_plane = [](const Triple<F>& to_corner, const Triple<F>& normal,
                                         const F& weight) {
            return normal * (dot(to_corner, normal) * weight);
        };
        const Triple<F> offset = to_tangent_plane(-from_first, normals.first, F(1.0f) - b.u - b.v) +
                                 to_tangent_plane(positions.to_second - from_first,
                                                  normals.first + normals.to_second, b.u) +
                                 to_tangent_plane(positions.to_third - from_first,
                                                  normals.first + normals.to_third, b.v);
        return dot(rotated(glm::mat3(source.to_world), offset), geometric);
    }

    /// Also gives the normal before any map.
    template <class F>
    TRIPTYCH_HOST_DEVICE Triple<F> lit(const InstanceView& source, const Maps<F>& maps,
                                       const Triple<F>& base_color, const Triple<F>& to_eye,
                                       F openness, Triple<F>& smooth) const {
        const MaterialView& material = maps.material;
        const Fragment<F>& fragment = maps.fragment;
        const Varying<Triple<F>>& positions = fragment.positions;
        const Triple<F> geometric = unit(rotated(
            source.normal_to_world, cross(unit(positions.to_second), unit(positions.to_third))));
        smooth = geometric;
        F curvature = 0.0f, bulge = 0.0f;
        if (source.mesh.normals) {
            const Varying<Triple<F>> normals = fragment.triples(source.mesh.normals);
            smooth = unit(rotated(source.normal_to_world, normals.at(fragment.barycentrics)));
            smooth = choose<F>(dot(smooth, geometric) < 0.0f, -smooth, smooth);
            bulge = bulge_at(source, fragment, normals, geometric);
            const Triple<F> across = normals.change(fragment.per_column),
                            down = normals.change(fragment.per_row);
            curvature = min_of((dot(across, across) + dot(down, down)) * 0.15f, F(0.1f));
        }
        const auto front = dot(geometric, to_eye) >= 0.0f;
        const F side = select(front, F(1.0f), F(-1.0f));
        const Triple<F> normal = facing_eye(bumped(source, maps, smooth) * side, to_eye);

        const Triple<F> packed = maps.read(TextureSlot::metal_roughness);
        // A highlight narrower than the pixel would sparkle in motion (Kaplanyan et al. 2016).
        const F roughness = sqrt_of(
            sqrt_of(min_of(square(square(packed.y * material.roughness)) + curvature, F(1.0f))));
        if (material.has(TextureSlot::occlusion)) {
            const F baked = maps.read(TextureSlot::occlusion).x;
            openness = min_of(openness, blend(F(1.0f), baked, F(material.occlusion_strength)));
        }
        Triple<F> color(F(0.0f));
        if (max_component(material.emission) > 0.0f) {
            color = maps.read(TextureSlot::emission) * material.emission;
            if (!material.emits_from_back) color = color * max_of(side, F(0.0f));
        }

        const Reflectance<F> reflectance(
            context.scene.albedo,
            {base_color, packed.z * material.metallic, roughness, material.specular, base_color,
             dielectric_f0(material, material.specular_color, material.specular)},
            dot(normal, to_eye));
        const LitPoint<F> point{apply(source.to_world, positions.at(fragment.barycentrics)),
                                geometric * side,
                                smooth * side,
                                to_eye,
                                openness,
                                max_of(bulge * side, F(0.0f))};
        const Triple<F> matte = reflectance.entering + reflectance.repeated;
        color += lamp_light(
            context.lighting, point, [&](const Lamp& lamp, const Incidence<F>& incidence) {
                return matte * matte_response(incidence, normal) +
                       reflectance.highlight(lamp, incidence, point, normal, roughness);
            });
        const SoftLight<F> soft(context.lighting, point);
        color += soft.diffuse(normal, matte);
        if (material.specular + material.metallic > 0.0f)
            color += soft.glossy(normal, roughness) * reflectance.glossy;
        return color;
    }
};

}  // namespace triptych::raster
