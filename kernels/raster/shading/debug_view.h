#pragma once

#include "kernels/film/aov_value.h"
#include "kernels/film/film.h"
#include "kernels/raster/shading/seen_surface.h"

namespace triptych::raster {

/// Writes any AOV but colour straight to the film.
struct ShowDebugView {
    ShadingContext context;
    FilmView film;

    TRIPTYCH_HOST_DEVICE void operator()(int32_t x, int32_t y) const {
        const uint64_t key = context.visibility.key(context.visibility.layout.index(x, y));
        film.at(x, y) = key == 0 ? Vec4(0.0f) : Vec4(value(key, x, y), 1.0f);
    }

private:
    TRIPTYCH_HOST_DEVICE Vec3 value(uint64_t key, int32_t x, int32_t y) const {
        const auto id = static_cast<uint32_t>(key);
        if (film.aov == Aov::overdraw) return Vec3(static_cast<float>(id));
        if (film.aov == Aov::meshlet) return id_color(id >> meshlet_bits);
        const SeenSurface seen =
            seen_surface(context, instance_of(context.geometry, id >> meshlet_bits), key, x, y);
        if (film.aov == Aov::depth) return Vec3(seen.distance);
        return aov_value(film.aov, context.scene, seen.surface,
                         seen.surface.triangle.instance->first_triangle + seen.primitive,
                         seen.to_eye, seen.distance, seen.lookup);
    }
};

}  // namespace triptych::raster
