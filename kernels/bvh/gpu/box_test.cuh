#pragma once

#include "kernels/bvh/slab_ray.h"
#include "kernels/bvh/wide_bvh.h"

namespace triptych::bvh {

/// One axis of a node's grid, as distances along a ray.
class AxisSlabs {
public:
    __device__ AxisSlabs(const WideNode::AxisBounds& bounds, float offset, float step,
                         float inverse, float error)
        : bounds_(bounds),
          slope_(step * inverse),
          entry_pick_(inverse < 0.0f ? pick_upper : pick_lower) {
        const float start = fmaf(-bias, slope_, offset * inverse);
        entry_start_ = fmaf(-error, fabsf(inverse), start);
        exit_start_ = fmaf(error, fabsf(inverse), start);
    }

    __device__ int entry(int slot) const {
        return __float_as_int(fmaf(decode(slot, entry_pick_), slope_, entry_start_));
    }

    __device__ int exit(int slot) const {
        return __float_as_int(
            fmaf(decode(slot, entry_pick_ ^ (pick_lower | pick_upper)), slope_, exit_start_));
    }

private:
    static constexpr float bias = 32768.0f;
    static constexpr uint32_t pick_lower = 0x100u;
    static constexpr uint32_t pick_upper = 0x100u << 16;

    /// bias + bound, as a float. A two-way dot product picks the lower or upper byte and drops it
    /// into the mantissa at once, on a pipe that the comparisons leave idle.
    __device__ float decode(int slot, uint32_t pick) const {
        const uint32_t word = bounds_[slot / 2];
        const uint32_t base = __float_as_uint(bias);
        return __uint_as_float(slot % 2 == 0 ? __dp2a_lo(pick, word, base)
                                             : __dp2a_hi(pick, word, base));
    }

    WideNode::AxisBounds bounds_;
    float slope_;
    uint32_t entry_pick_;
    float entry_start_;
    float exit_start_;
};

/// Tests a node's eight boxes in 17 instructions each.
struct DeviceBoxTest {
    __device__ static uint32_t crossed_slots(const SlabRay& ray, const WideNode& node,
                                             float t_max) {
        const Vec3 offset = node.origin - ray.origin;
        const float error = slab_error(offset);
        const AxisSlabs x(node.bounds[0], offset.x, node.step().x, ray.inverse.x, error);
        const AxisSlabs y(node.bounds[1], offset.y, node.step().y, ray.inverse.y, error);
        const AxisSlabs z(node.bounds[2], offset.z, node.step().z, ray.inverse.z, error);

        uint32_t missed = 0;
#pragma unroll
        for (int slot = node_width - 1; slot >= 0; --slot) {
            // Floats order as integers do, except among negatives, which all miss. That lets
            // Hopper's three-way integer minimum and maximum do the work.
            const int entry = __vimax3_s32_relu(x.entry(slot), y.entry(slot), z.entry(slot));
            const int exit =
                min(__vimin3_s32(x.exit(slot), y.exit(slot), z.exit(slot)), __float_as_int(t_max));
            const float length = __int_as_float(exit) - __int_as_float(entry);
            missed = __funnelshift_l(__float_as_uint(length), missed, 1);  // Takes in the sign.
        }
        return missed ^ 0xffu;
    }
};

}  // namespace triptych::bvh
