#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/core/box.h"
#include "kernels/scene/material.h"
#include "kernels/scene/punctual_light.h"
#include "kernels/texture/sampler.h"
#include "render/image/image.h"
#include "render/scene/camera.h"
#include "render/scene/mesh.h"

namespace triptych {

struct Texture {
    std::shared_ptr<const ByteImage> image;  ///< Never null or empty.
    TextureSampler sampler;
};

/// One drawing of a mesh. A transform that mirrors keeps the mesh's front side outward.
struct Instance {
    uint32_t mesh = 0;
    uint32_t material = 0;
    Affine to_world{1.0f};
};

struct NamedCamera {
    std::string name;
    Camera camera;
};

/// What the backends draw. It is valid and immutable once shared; meshes and images are shared
/// between copies, so a changed copy is cheap. Geometry and lights are in world coordinates,
/// which are the file's less `origin`; cameras are in the file's.
struct Scene {
    std::string name;
    std::vector<std::shared_ptr<const Mesh>> meshes;
    std::vector<Instance> instances;
    std::vector<Material> materials;
    std::vector<std::string> material_names;  ///< One per material.
    std::vector<Texture> textures;
    std::vector<PunctualLight> lights;
    std::vector<NamedCamera> cameras;
    DVec3 origin{0.0};
    Box bounds;  ///< Around every vertex drawn.
    UpAxis up = UpAxis::y;

    const Mesh& mesh_of(const Instance& instance) const { return *meshes[instance.mesh]; }

    /// Primitives drawn, counting every instance.
    uint64_t count(Topology topology) const {
        uint64_t total = 0;
        for (const Instance& instance : instances) {
            const Mesh& mesh = mesh_of(instance);
            if (mesh.topology == topology) total += mesh.primitive_count();
        }
        return total;
    }
};

}  // namespace triptych
