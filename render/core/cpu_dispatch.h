#pragma once

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

/// Compiles a function, with everything that it calls inlined, once for any x86-64 and once for
/// AVX2 with FMA, and picks between them at load time. For scalar code; vector code uses Highway.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define TRIPTYCH_CPU_DISPATCH __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define TRIPTYCH_CPU_DISPATCH
#endif

namespace triptych {

/// While it lives, this thread treats denormal floats as zero. Each costs a hundred cycles.
class FlushDenormals {
#if defined(__x86_64__)
public:
    FlushDenormals() { _mm_setcsr(saved_ | flush_and_treat_as_zero); }
    ~FlushDenormals() { _mm_setcsr(saved_); }
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;

private:
    static constexpr unsigned flush_and_treat_as_zero = 0x8040;
    unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace triptych
