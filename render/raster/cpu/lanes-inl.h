// The vector case of kernels/raster/lanes.h. Highway includes this file once for each target.
#if defined(TRIPTYCH_RASTER_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIPTYCH_RASTER_LANES_INL
#undef TRIPTYCH_RASTER_LANES_INL
#else
#define TRIPTYCH_RASTER_LANES_INL
#endif

#include <hwy/highway.h>

#include <bit>

#include "kernels/raster/visibility/visibility_buffer.h"

HWY_BEFORE_NAMESPACE();
namespace triptych::raster::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, block_pixels> float_tag;
inline constexpr hn::RebindToSigned<decltype(float_tag)> int_tag;
inline constexpr hn::RebindToUnsigned<decltype(float_tag)> unsigned_tag;
inline constexpr int32_t lane_count = hn::MaxLanes(float_tag);

/// The shared templates are compiled for the baseline processor wherever they are not inlined, as
/// in a debug build. A destructor makes their callers pass vectors in memory, which all agree on.
template <class Native>
struct InMemory {
    Native raw;

    ~InMemory() {}  // NOLINT(modernize-use-equals-default)
};

struct Mask : InMemory<hn::Mask<decltype(float_tag)>> {};

struct Ints : InMemory<hn::Vec<decltype(int_tag)>> {
    Ints() {}
    Ints(hn::Vec<decltype(int_tag)> lanes) : InMemory{lanes} {}
    Ints(int32_t all) : InMemory{hn::Set(int_tag, all)} {}

    static Ints counting_from(int32_t first) { return hn::Iota(int_tag, first); }
    static Ints load(const uint32_t* from) {
        return hn::LoadU(int_tag, reinterpret_cast<const int32_t*>(from));
    }
};

struct Floats : InMemory<hn::Vec<decltype(float_tag)>> {
    Floats() {}
    Floats(hn::Vec<decltype(float_tag)> lanes) : InMemory{lanes} {}
    Floats(float all) : InMemory{hn::Set(float_tag, all)} {}

    static Floats load(const float* from) { return hn::LoadU(float_tag, from); }
};

// clang-format off
inline Mask operator&&(const Mask& a, const Mask& b) { return {{hn::And(a.raw, b.raw)}}; }
inline Mask operator||(const Mask& a, const Mask& b) { return {{hn::Or(a.raw, b.raw)}}; }
inline Mask operator!(const Mask& a) { return {{hn::Not(a.raw)}}; }
inline bool any_of(const Mask& a) { return !hn::AllFalse(float_tag, a.raw); }
inline auto int_mask(const Mask& a) { return hn::RebindMask(int_tag, a.raw); }
template <class Other> Mask as_mask(Other a) { return {{hn::RebindMask(float_tag, a)}}; }
inline uint32_t lane_bits(const Mask& a) { return hn::BitsFromMask(float_tag, a.raw); }
inline Mask first_lanes(int32_t count) { return {{hn::FirstN(float_tag, count)}}; }

inline Floats operator+(const Floats& a, const Floats& b) { return hn::Add(a.raw, b.raw); }
inline Floats operator-(const Floats& a, const Floats& b) { return hn::Sub(a.raw, b.raw); }
inline Floats operator*(const Floats& a, const Floats& b) { return hn::Mul(a.raw, b.raw); }
inline Floats operator/(const Floats& a, const Floats& b) { return hn::Div(a.raw, b.raw); }
inline Floats operator-(const Floats& a) { return hn::Neg(a.raw); }
inline Mask operator<(const Floats& a, const Floats& b) { return {{hn::Lt(a.raw, b.raw)}}; }
inline Mask operator<=(const Floats& a, const Floats& b) { return {{hn::Le(a.raw, b.raw)}}; }
inline Mask operator>(const Floats& a, const Floats& b) { return b < a; }
inline Mask operator>=(const Floats& a, const Floats& b) { return b <= a; }
inline Floats min_of(const Floats& a, const Floats& b) { return hn::Min(a.raw, b.raw); }
inline Floats max_of(const Floats& a, const Floats& b) { return hn::Max(a.raw, b.raw); }
inline Floats square(const Floats& a) { return a * a; }
inline Floats abs_of(const Floats& a) { return hn::Abs(a.raw); }
inline Floats sqrt_of(const Floats& a) { return hn::Sqrt(a.raw); }
inline Floats floor_of(const Floats& a) { return hn::Floor(a.raw); }
inline Floats exact_reciprocal(const Floats& a) { return 1.0f / a; }
inline Floats inverse_sqrt(const Floats& a) { return 1.0f / sqrt_of(a); }

inline Ints operator+(const Ints& a, const Ints& b) { return hn::Add(a.raw, b.raw); }
inline Ints operator-(const Ints& a, const Ints& b) { return hn::Sub(a.raw, b.raw); }
inline Ints operator*(const Ints& a, const Ints& b) { return hn::Mul(a.raw, b.raw); }
inline Ints operator&(const Ints& a, const Ints& b) { return hn::And(a.raw, b.raw); }
inline Ints operator|(const Ints& a, const Ints& b) { return hn::Or(a.raw, b.raw); }
inline Ints operator-(const Ints& a) { return hn::Neg(a.raw); }
inline Ints operator<<(const Ints& a, int bits) { return hn::ShiftLeftSame(a.raw, bits); }
inline Ints operator>>(const Ints& a, int bits) { return hn::ShiftRightSame(a.raw, bits); }
inline Mask operator==(const Ints& a, const Ints& b) { return as_mask(hn::Eq(a.raw, b.raw)); }
inline Mask operator<(const Ints& a, const Ints& b) { return as_mask(hn::Lt(a.raw, b.raw)); }
inline Mask operator>(const Ints& a, const Ints& b) { return b < a; }
inline Mask operator>=(const Ints& a, const Ints& b) { return !(a < b); }
inline Ints min_of(const Ints& a, const Ints& b) { return hn::Min(a.raw, b.raw); }
inline Ints max_of(const Ints& a, const Ints& b) { return hn::Max(a.raw, b.raw); }

inline Ints to_int(const Floats& a) { return hn::ConvertInRangeTo(int_tag, a.raw); }
inline Ints round_to_int(const Floats& a) { return hn::NearestInt(a.raw); }
inline Floats to_float(const Ints& a) { return hn::ConvertTo(float_tag, a.raw); }
inline Floats float_from_bits(const Ints& a) { return hn::BitCast(float_tag, a.raw); }
inline Ints bits_of(const Floats& a) { return hn::BitCast(int_tag, a.raw); }
inline Ints lane_numbers() { return hn::Iota(int_tag, 0); }
inline int32_t first_lane(const Ints& a) { return hn::GetLane(a.raw); }
inline bool all_alike(const Ints& a) { return !any_of(!(a == first_lane(a))); }
inline float lowest_lane(const Floats& a) { return hn::ReduceMin(float_tag, a.raw); }
inline float highest_lane(const Floats& a) { return hn::ReduceMax(float_tag, a.raw); }

inline Floats load(const float* from) { return hn::LoadU(float_tag, from); }
inline Ints load(const int32_t* from) { return hn::LoadU(int_tag, from); }
inline Ints load(const uint32_t* from) { return Ints::load(from); }
inline void store(float* to, const Floats& a) { hn::StoreU(a.raw, float_tag, to); }
inline void store(int32_t* to, const Ints& a) { hn::StoreU(a.raw, int_tag, to); }
inline void store(uint32_t* to, const Ints& a) { store(reinterpret_cast<int32_t*>(to), a); }
// clang-format on

inline Floats fused(const Floats& a, const Floats& b, const Floats& c) {
    return hn::MulAdd(a.raw, b.raw, c.raw);
}

inline Floats select(const Mask& mask, const Floats& if_set, const Floats& if_clear) {
    return hn::IfThenElse(mask.raw, if_set.raw, if_clear.raw);
}

inline Ints select(const Mask& mask, const Ints& if_set, const Ints& if_clear) {
    return hn::IfThenElse(int_mask(mask), if_set.raw, if_clear.raw);
}

inline Mask below_as_unsigned(const Ints& a, const Ints& b) {
    return as_mask(hn::Lt(hn::BitCast(unsigned_tag, a.raw), hn::BitCast(unsigned_tag, b.raw)));
}

template <class Visit>
void for_each_distinct(const Ints& values, Visit&& visit) {
    std::array<int32_t, lane_count> lanes;
    store(lanes.data(), values);
    for (uint32_t waiting = (1u << lane_count) - 1; waiting != 0;) {
        const int32_t value = lanes[std::countr_zero(waiting)];
        const Mask same = values == value;
        visit(value, same);
        waiting &= ~lane_bits(same);
    }
}

template <class Visit>
void for_each_lane(const Mask& mask, Visit&& visit) {
    for (uint32_t lanes = lane_bits(mask); lanes != 0; lanes &= lanes - 1)
        visit(std::countr_zero(lanes));
}

inline Floats gather(const float* array, const Ints& index) {
    return hn::GatherIndex(float_tag, array, index.raw);
}

inline Ints gather(const uint32_t* array, const Ints& index) {
    return hn::GatherIndex(int_tag, reinterpret_cast<const int32_t*>(array), index.raw);
}

template <class Tag>
hn::Vec<Tag> load_pairs(Tag tag, const uint32_t* array, const uint32_t* indices) {
    if constexpr (hn::MaxLanes(Tag()) == 2) {
        std::array<uint64_t, 2> pairs;
        for (size_t i = 0; i < 2; ++i) std::memcpy(&pairs[i], array + indices[i], sizeof(uint64_t));
        return hn::Dup128VecFromValues(tag, pairs[0], pairs[1]);
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, load_pairs(half, array, indices + hn::MaxLanes(half)),
                           load_pairs(half, array, indices));
    }
}

/// Indices in memory, for plain loads to read one by one.
struct SpilledIndices {
    alignas(64) std::array<uint32_t, lane_count> lanes;

    explicit SpilledIndices(const Ints& index) {
        store(lanes.data(), index);
        asm("" : "+m"(lanes));  // Or the compiler extracts each lane, which is slower than a load.
    }
};

/// The words at `index` and `index` + 1, in half the loads of two gathers. Plain loads also overlap
/// their cache misses better than gather instructions do.
inline std::array<Ints, 2> gather_pairs(const uint32_t* array, const SpilledIndices& index) {
    const hn::Repartition<uint64_t, decltype(int_tag)> pair_tag;
    const auto lower = hn::BitCast(int_tag, load_pairs(pair_tag, array, index.lanes.data()));
    const auto upper =
        hn::BitCast(int_tag, load_pairs(pair_tag, array, &index.lanes[lane_count / 2]));
    return {hn::ConcatEven(int_tag, upper, lower), hn::ConcatOdd(int_tag, upper, lower)};
}

inline std::array<Ints, 2> gather_pairs(const uint32_t* array, const Ints& index) {
    return gather_pairs(array, SpilledIndices(index));
}

}  // namespace triptych::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
