#include "render/scene/bounds.h"

#include "render/core/parallel.h"

namespace triptych {
namespace {

template <class Grow>
Box reduce_bounds(size_t count, const Grow& grow) {
    const std::vector<Box> blocks = map_blocks(count, [&](size_t first, size_t end) {
        Box box;
        for (size_t i = first; i < end; ++i) grow(box, i);
        return box;
    });
    Box total;
    for (const Box& box : blocks) total.grow(box);
    return total;
}

Box transformed(const Box& box, const Affine& m) {
    Box result{m[3], m[3]};
    for (int axis = 3; axis-- > 0;) {
        const Vec3 low = m[axis] * box.lower[axis];
        const Vec3 high = m[axis] * box.upper[axis];
        result.lower += min_of(low, high);
        result.upper += max_of(low, high);
    }
    return result;
}

bool keeps_axes(const Affine& m) {
    for (int row = 0; row < 3; ++row) {
        if ((m[0][row] != 0.0f) + (m[1][row] != 0.0f) + (m[2][row] != 0.0f) > 1) return false;
    }
    return true;
}

}  // namespace

Box bounds_of(std::span<const Vec3> positions) {
    return reduce_bounds(positions.size(), [&](Box& box, size_t i) { box.grow(positions[i]); });
}

Box tight_bounds(const Scene& scene) {
    std::vector<Box> mesh_bounds(scene.meshes.size());
    for_each_index(mesh_bounds.size(),
                   [&](size_t i) { mesh_bounds[i] = bounds_of(scene.meshes[i]->positions); });

    // One vertex of each instance gives a box inside the answer. Only a turned instance whose own
    // box reaches beyond what is known so far has its vertices visited.
    Box bounds = reduce_bounds(scene.instances.size(), [&](Box& box, size_t i) {
        const Instance& instance = scene.instances[i];
        const Mesh& mesh = scene.mesh_of(instance);
        if (mesh.positions.empty()) return;
        if (keeps_axes(instance.to_world)) {
            box.grow(transformed(mesh_bounds[instance.mesh], instance.to_world));
        } else {
            box.grow(transform_point(instance.to_world, mesh.positions[0]));
        }
    });
    for (const Instance& instance : scene.instances) {
        const std::vector<Vec3>& positions = scene.mesh_of(instance).positions;
        const Affine& m = instance.to_world;
        const Box reach = merged(bounds, transformed(mesh_bounds[instance.mesh], m));
        if (reach.lower == bounds.lower && reach.upper == bounds.upper) continue;
        bounds.grow(reduce_bounds(positions.size(), [&](Box& box, size_t i) {
            box.grow(transform_vector(m, positions[i]) + m[3]);
        }));
    }
    return bounds;
}

}  // namespace triptych
