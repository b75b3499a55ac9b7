#pragma once

#include "kernels/bvh/slab_ray.h"
#include "kernels/bvh/wide_bvh.h"
#include "kernels/trace/hit_filter.h"

namespace triptych::bvh {

/// What a walk is compiled for. Each feature costs registers, so kernels leave out what they can.
enum WalkFeatures : uint32_t {
    any_hit = 1,
    filtered = 2,  ///< Applies alpha tests and, for rays from the camera, culling.
    instanced = 4,
};

/// The children of one node that a ray has yet to visit.
struct alignas(8) NodeGroup {
    uint32_t first_child;
    uint32_t slots;  ///< Bits 0 to 7: still to visit. Bits 24 to 31: which slots are nodes.

    TRIPTYCH_HOST_DEVICE bool empty() const { return (slots & 0xffu) == 0; }
};

/// In local memory, which measured faster than shared memory: it leaves L1 to the
/// tree.
using Stack = std::array<NodeGroup, max_depth>;

/// One ray's way through the tree, in steps, so that a kernel can decide when a warp takes which.
/// `BoxTest::crossed_slots(ray, node, t_max)` gives a bit for each box that the ray crosses.
/// The stack is the caller's: inside this class, it would drag every member into local memory.
template <uint32_t Features, class BoxTest>
class Walk {
public:
    TRIPTYCH_HOST_DEVICE void start(const BvhView& bvh, const Ray& ray) {
        t_min_ = ray.t_min;
        hit_ = {.t = ray.t_max};
        depth_ = 0;
        triangle_bits_ = 0;
        if constexpr (two_level) world_ = ray;
        enter(bvh.top, ray.origin, ray.direction);
        if (!bvh.top.nodes) group_.slots = 0;
    }

    TRIPTYCH_HOST_DEVICE void stop() {
        group_.slots = 0;
        triangle_bits_ = 0;
        depth_ = 0;
    }

    TRIPTYCH_HOST_DEVICE bool has_nodes() const { return !group_.empty(); }
    TRIPTYCH_HOST_DEVICE bool has_triangles() const { return triangle_bits_ != 0; }
    TRIPTYCH_HOST_DEVICE const Hit& hit() const { return hit_; }

    /// Tests the nearest pending node. There must be one, and no pending triangles.
    TRIPTYCH_HOST_DEVICE void visit_node(const BvhView& bvh, Stack& stack) {
        const uint32_t slot_bit = nearest_slot();
        const uint32_t index =
            group_.first_child + count_set_bits(group_.slots >> 24 & (slot_bit - 1));
        const WideNode& node = load_constant(tree(bvh).nodes[index]);
        group_.slots ^= slot_bit;
        if (!group_.empty()) stack[depth_++] = group_;

        if (two_level && node.contents == 0) return enter_instance(bits_as<InstanceNode>(node));
        const uint32_t crossed = BoxTest::crossed_slots(slabs_, node, hit_.t);
        const uint32_t inner = node.contents & 0xff000000u;
        group_ = {node.first_child, inner | (crossed & inner >> 24)};
        first_triangle_ = node.first_triangle;
        contents_ = node.contents;
        triangle_bits_ = crossed * 0x010101u & contents_;
    }

    /// Tests one pending triangle. There must be one.
    TRIPTYCH_HOST_DEVICE void visit_triangle(const BvhView& bvh, const SceneView& scene,
                                             RayKind kind) {
        const uint32_t below = (triangle_bits_ - 1) & ~triangle_bits_;
        triangle_bits_ &= triangle_bits_ - 1;
        const TriangleCrossing crossing = sheared_.cross(
            tree(bvh).triangles[first_triangle_ + count_set_bits(contents_ & below)]);
        if (!(crossing.t > t_min_)) return;

        const uint32_t number =
            (crossing.id & triangle_number_mask) + (two_level ? number_offset_ : 0);
        if (!is_nearer(crossing.t, number, hit_)) return;
        if (filters && !stops_ray(scene, kind, crossing, number, slabs_.origin, slabs_.inverse))
            return;
        hit_ = {crossing.t, crossing.barycentrics, number};
        if constexpr (stops_at_any) stop();
    }

    /// Takes up postponed nodes if nothing is pending. False when the walk is over.
    TRIPTYCH_HOST_DEVICE bool resume(const BvhView& bvh, Stack& stack) {
        if (has_nodes() || has_triangles()) return true;
        if (depth_ == 0) return false;
        if (two_level && depth_ == instance_depth_) enter(bvh.top, world_.origin, world_.direction);
        group_ = stack[--depth_];
        return true;
    }

private:
    static constexpr bool stops_at_any = Features & any_hit;
    static constexpr bool filters = Features & filtered;
    static constexpr bool two_level = Features & instanced;

    TRIPTYCH_HOST_DEVICE const TreeView& tree(const BvhView& bvh) const {
        return two_level ? tree_ : bvh.top;
    }

    TRIPTYCH_HOST_DEVICE void enter(const TreeView& tree, Vec3 origin, Vec3 direction) {
        tree_ = tree;
        instance_depth_ = 0;
        number_offset_ = 0;
        slabs_ = {origin, direction};
        sheared_ = {origin, direction};
        group_ = {0, 1u << 24 | 1u};
        if constexpr (!stops_at_any) {
            const uint32_t x = direction.x < 0.0f ? 0xaau : 0x55u;
            const uint32_t y = direction.y < 0.0f ? 0xccu : 0x33u;
            const uint32_t z = direction.z < 0.0f ? 0xf0u : 0x0fu;
            near_sides_ = x | y << 8 | z << 16;
        }
    }

    TRIPTYCH_HOST_DEVICE void enter_instance(const InstanceNode& instance) {
        enter(instance.tree, instance.to_object * (world_.origin - instance.translation),
              instance.to_object * world_.direction);
        instance_depth_ = depth_;
        number_offset_ = instance.first_triangle;
    }

    /// Narrows the pending slots to the ray's near side, axis by axis, until one is left.
    TRIPTYCH_HOST_DEVICE uint32_t nearest_slot() const {
        uint32_t slots = group_.slots & 0xffu;
        if constexpr (stops_at_any) {
            slots &= 0u - slots;  // Any order will do.
        } else {
            for (int shift = 0; shift < 24; shift += 8) {
                const uint32_t nearer = slots & near_sides_ >> shift;
                slots = nearer ? nearer : slots;
            }
        }
        return slots;
    }

    SlabRay slabs_;
    ShearedRay sheared_;
    float t_min_;
    uint32_t near_sides_;
    Hit hit_;

    NodeGroup group_;
    uint32_t depth_;
    uint32_t first_triangle_;
    uint32_t contents_;
    uint32_t triangle_bits_;

    // Only for two levels.
    Ray world_;
    TreeView tree_;
    uint32_t instance_depth_;  ///< The stack's depth on entering the current instance.
    uint32_t number_offset_;
};

struct CountedHit {
    Hit hit;
    uint32_t tests;  ///< Boxes and triangles.
};

/// Traces one ray to its end.
template <uint32_t Features, class BoxTest>
TRIPTYCH_HOST_DEVICE CountedHit trace_alone(const BvhView& bvh, const SceneView& scene,
                                            const Ray& ray, RayKind kind, Stack& stack) {
    Walk<Features, BoxTest> walk;
    uint32_t tests = 0;
    for (walk.start(bvh, ray); walk.resume(bvh, stack); tests += node_width) {
        walk.visit_node(bvh, stack);
        for (; walk.has_triangles(); ++tests) walk.visit_triangle(bvh, scene, kind);
    }
    return {walk.hit(), tests};
}

}  // namespace triptych::bvh
