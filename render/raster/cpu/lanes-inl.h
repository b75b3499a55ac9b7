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
inline float lowest_lane(const Floats& a) { return hn::ReduceMin(float_tag, a.raw); }
inline float highest_lane(const Floats& a) { return hn::ReduceMax(float_tag, a.raw); }

inline Floats load(const float* from) { return hn::LoadU(float_tag, from); }
inline Ints load(const int32_t* from) { return hn::LoadU(int_tag, from); }
inline Ints load(const uint32_t* from) { return load(reinterpret_cast<const int32_t*>(from)); }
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

inline Floats gather(const float* array, const Ints& index) {
    return hn::GatherIndex(float_tag, array, index.raw);
}

inline Ints gather(const uint32_t* array, const Ints& index) {
    return hn::GatherIndex(int_tag, reinterpret_cast<const int32_t*>(array), index.raw);
}

/// The words at `index` and `index` + 1, in half the loads of two gathers.
inline std::array<Ints, 2> gather_pairs(const uint32_t* array, const Ints& index) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    // Highway scales indices by the size of what is loaded; these pairs are only aligned to words.
    const hn::Half<decltype(int_tag)> half_tag;
    const auto pairs = [&](auto half) {
#if HWY_TARGET == HWY_AVX2
        const auto* base = reinterpret_cast<const long long*>(array);
        return decltype(index.raw){_mm256_i32gather_epi64(base, half.raw, sizeof(uint32_t))};
#else
        return decltype(index.raw){_mm512_mask_i32gather_epi64(_mm512_setzero_si512(), 0xff,
                                                               half.raw, array, sizeof(uint32_t))};
#endif
    };
    const auto lower = pairs(hn::LowerHalf(half_tag, index.raw));
    const auto upper = pairs(hn::UpperHalf(half_tag, index.raw));
    return {hn::ConcatEven(int_tag, upper, lower), hn::ConcatOdd(int_tag, upper, lower)};
#else
    return {gather(array, index), gather(array + 1, index)};
#endif
}

}  // namespace triptych::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
