#pragma once

#include "kernels/bvh/wide_bvh.h"

// A ray against one wide node, and against one triangle. Both are watertight: a box is never
// missed by a ray that the triangle test would stop inside it.

namespace triptych::bvh {

/// A node's five loads.
struct NodeWords {
    uint4 grid, links, x, y, z;

    __device__ static NodeWords load(const WideNode* node) {
        const auto* words = reinterpret_cast<const uint4*>(node);
        return {__ldg(words), __ldg(words + 1), __ldg(words + 2), __ldg(words + 3),
                __ldg(words + 4)};
    }

    __device__ uint32_t first_child() const { return links.x; }
    __device__ uint32_t first_triangle() const { return links.y; }
    __device__ uint32_t contents() const { return links.z; }
};

/// A ray, prepared for boxes.
class SlabRay {
public:
    SlabRay() = default;

    __device__ SlabRay(Vec3 origin, Vec3 direction) : origin_(origin) {
        for (int axis = 0; axis < 3; ++axis) {
            // A true infinity would meet a zero and give NaN.
            inverse_[axis] =
                1.0f / copysignf(fmaxf(fabsf(direction[axis]), 1e-18f), direction[axis]);
        }
    }

    __device__ Vec3 origin() const { return origin_; }
    __device__ Vec3 inverse() const { return inverse_; }

    /// A bit for each slot whose box the ray crosses before `t_max`.
    __device__ uint32_t crossed_slots(const NodeWords& node, float t_max) const {
        const Vec3 offset = Vec3(bits_as<Vec4>(node.grid)) - origin_;
        // Bounds the rounding here and in the triangle test, which both grow with distance.
        const float error = (fabsf(offset.x) + fabsf(offset.y) + fabsf(offset.z)) * 0x1p-20f;
        const Slabs x(offset.x, __uint_as_float(node.grid.w), inverse_.x, error);
        const Slabs y(offset.y, __uint_as_float(node.grid.w << 16), inverse_.y, error);
        const Slabs z(offset.z, __uint_as_float(node.links.w), inverse_.z, error);

        uint32_t missed = 0;
#pragma unroll
        for (int slot = node_width - 1; slot >= 0; --slot) {
            // Floats order as integers do, except among negatives, which all miss. That lets
            // Hopper's three-way integer minimum and maximum do the work.
            const int entry = __vimax3_s32_relu(x.entry(node.x, slot), y.entry(node.y, slot),
                                                z.entry(node.z, slot));
            const int exit =
                __vimin3_s32(x.exit(node.x, slot), y.exit(node.y, slot), z.exit(node.z, slot));
            const float length =
                __int_as_float(min(exit, __float_as_int(t_max))) - __int_as_float(entry);
            missed = __funnelshift_l(__float_as_uint(length), missed, 1);
        }
        return missed ^ 0xffu;
    }

private:
    /// One axis of a node's grid, as distances along the ray.
    class Slabs {
    public:
        __device__ Slabs(float offset, float step, float inverse, float error)
            : slope_(step * inverse), entry_pick_(inverse < 0.0f ? pick_upper : pick_lower) {
            const float start = fmaf(-bias, slope_, offset * inverse);
            entry_start_ = fmaf(-error, fabsf(inverse), start);
            exit_start_ = fmaf(error, fabsf(inverse), start);
        }

        __device__ int entry(const uint4& bounds, int slot) const {
            return __float_as_int(fmaf(decode(bounds, slot, entry_pick_), slope_, entry_start_));
        }

        __device__ int exit(const uint4& bounds, int slot) const {
            return __float_as_int(
                fmaf(decode(bounds, slot, entry_pick_ ^ (pick_lower | pick_upper)), slope_,
                     exit_start_));
        }

    private:
        static constexpr float bias = 32768.0f;
        static constexpr uint32_t pick_lower = 0x100u;
        static constexpr uint32_t pick_upper = 0x100u << 16;

        /// bias + bound, as a float. A two-way dot product picks the lower or upper byte and drops
        /// it into the mantissa at once, on a pipe that the comparisons leave idle.
        __device__ static float decode(const uint4& bounds, int slot, uint32_t pick) {
            const uint32_t word = slot < 2   ? bounds.x
                                  : slot < 4 ? bounds.y
                                  : slot < 6 ? bounds.z
                                             : bounds.w;
            const uint32_t base = __float_as_uint(bias);
            return __uint_as_float(slot % 2 == 0 ? __dp2a_lo(pick, word, base)
                                                 : __dp2a_hi(pick, word, base));
        }

        float slope_;
        uint32_t entry_pick_;
        float entry_start_;
        float exit_start_;
    };

    Vec3 origin_;
    Vec3 inverse_;
};

struct TriangleCrossing {
    float t;  ///< NaN if the ray passes outside the triangle.
    Vec2 barycentrics;
    uint32_t id;
    bool counter_clockwise;  ///< As the ray sees it.
};

/// A ray, prepared for the watertight triangle test (Woop et al. 2013): space is sheared so that
/// the ray runs along an axis, and the test is then two-dimensional.
class ShearedRay {
public:
    ShearedRay() = default;

    __device__ ShearedRay(Vec3 origin, Vec3 direction) {
        const Vec3 size = glm::abs(direction);
        along_ = size.x >= fmaxf(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
        origin_ = rotated(origin);
        const Vec3 d = rotated(direction);
        shear_ = Vec3(d.x, d.y, 1.0f) / d.z;
    }

    __device__ TriangleCrossing cross(const PackedTriangle* triangle) const {
        const auto* rows = reinterpret_cast<const float4*>(triangle);
        const float4 x = __ldg(rows + (along_ == 2 ? 0 : along_ + 1));
        const float4 y = __ldg(rows + (along_ == 0 ? 2 : along_ - 1));
        const float4 z = __ldg(rows + along_);
        const Vec3 a = project(x.x, y.x, z.x);
        const Vec3 b = project(x.y, y.y, z.y);
        const Vec3 c = project(x.z, y.z, z.z);
        const float u = edge(c, b);
        const float v = edge(a, c);
        const float w = edge(b, a);
        // Zero counts as inside for both neighbours, so an edge or a vertex belongs to all.
        if (fminf(u, fminf(v, w)) < 0.0f && fmaxf(u, fmaxf(v, w)) > 0.0f) return {NAN};
        const float scale = 1.0f / (u + v + w);
        const Vec3 weights = Vec3(u, v, w) * scale;
        return {glm::dot(weights, Vec3(a.z, b.z, c.z)) * shear_.z,
                {weights.y, weights.z},
                __float_as_uint(z.w),
                scale * shear_.z > 0.0f};
    }

private:
    __device__ Vec3 rotated(Vec3 v) const {
        return along_ == 0 ? Vec3(v.y, v.z, v.x) : (along_ == 1 ? Vec3(v.z, v.x, v.y) : v);
    }

    __device__ Vec3 project(float x, float y, float z) const {
        const float depth = z - origin_.z;
        return {fmaf(-shear_.x, depth, x - origin_.x), fmaf(-shear_.y, depth, y - origin_.y),
                depth};
    }

    /// Unfused, so that the two triangles at an edge get exactly opposite values.
    __device__ static float edge(Vec3 p, Vec3 q) {
        return __fmul_rn(p.x, q.y) - __fmul_rn(p.y, q.x);
    }

    uint32_t along_;  ///< The axis on which the direction is largest.
    Vec3 origin_;
    Vec3 shear_;
};

}  // namespace triptych::bvh
