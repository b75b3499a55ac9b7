#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernels/scene/scene_view.h"

namespace triptych::reference {

struct Ray {
    DVec3 origin;
    DVec3 direction;
    double t_max = infinity;
};

struct Triangle {
    DVec3 a, b, c;
    uint32_t index;  ///< Counted through the scene.

    DVec3 at(glm::dvec2 barycentrics) const {
        return a + (b - a) * barycentrics.x + (c - a) * barycentrics.y;
    }
};

struct Hit {
    const Triangle* triangle = nullptr;  ///< Null for a miss.
    double t = infinity;
    glm::dvec2 barycentrics{0.0};
    uint32_t tests = 0;  ///< Boxes and triangles tried on the way.
};

/// A textbook binary BVH in double precision, against which the fast ones are checked.
class PlainBvh {
public:
    /// Throws Error if the scene, with its instances flattened, is too large for it.
    explicit PlainBvh(const SceneView& scene);

    /// The nearest hit that `counts`, if given, accepts.
    Hit intersect(const Ray& ray, const std::function<bool(const Hit&)>& counts = {}) const;

    size_t bytes() const {
        return nodes_.size() * sizeof(Node) + triangles_.size() * sizeof(Triangle);
    }

private:
    struct Node {
        DVec3 lower{infinity};
        DVec3 upper{-infinity};
        uint32_t first = 0;  ///< Of two adjacent children, or of a leaf's triangles.
        uint32_t count = 0;  ///< Zero for an inner node.
    };

    void build(uint32_t node, std::span<Triangle> triangles);
    void visit(const Node& node, const Ray& ray, const std::function<bool(const Hit&)>& counts,
               Hit& nearest) const;

    std::vector<Triangle> triangles_;
    std::vector<Node> nodes_;
};

}  // namespace triptych::reference
