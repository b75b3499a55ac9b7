#pragma once

// Include before any Highway header. Lanes wraps vectors in structs, which rules out the targets
// whose vectors have no size. The x86 targets in between the three that remain add compile time
// and no speed.
#define HWY_DISABLED_TARGETS                                                                     \
    (HWY_ALL_SVE | HWY_RVV | HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | \
     HWY_AVX10_2)

/// Compiles a function, and the shared templates that it calls, for the current Highway target.
#define TRIPTYCH_LANES_ENTRY [[gnu::flatten, gnu::noinline]]
