#pragma once

#include <cstdint>

namespace triptych {

/// What the film records. All but `color` take one sample at the pixel centre and are zero, with
/// zero alpha, where nothing is hit.
enum class Aov : uint8_t {
    color,
    depth,   ///< Distance from the eye, in all three channels.
    normal,  ///< World-space shading normal, turned towards the eye.
    albedo,
    uv,
    roughness,
    metalness,
    instance,  ///< A colour hashed from the index, as are the next two.
    material,
    triangle,
    overdraw,  ///< Rasteriser only: fragments per pixel.
    meshlet,   ///< Rasteriser only: a hashed colour.
    cost,      ///< Tracer only: boxes and triangles tested by the camera ray.
};

}  // namespace triptych
