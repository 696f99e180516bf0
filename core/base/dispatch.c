#include "base/dispatch.h"

mx_simd mx_best_simd(void) {
#if defined(MX_HAS_AVX2)
    bool runs = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi");
    return runs ? MX_SIMD_AVX2 : MX_SIMD_PLAIN;
#elif defined(MX_HAS_NEON)
    return MX_SIMD_NEON;
#elif defined(MX_HAS_WASM)
    return MX_SIMD_WASM;
#else
    return MX_SIMD_PLAIN;
#endif
}

/* Processors before VBMI2 lower their clock for AVX-512, which slows all else on the core. */
bool mx_runs_wide(mx_simd simd) {
#if defined(MX_HAS_AVX2)
    return simd == MX_SIMD_AVX2 && __builtin_cpu_supports("avx512vbmi2");
#else
    (void)simd;
    return false;
#endif
}

const char *mx_simd_name(mx_simd simd) {
    switch (simd) {
    case MX_SIMD_AVX2:
        return "AVX2";
    case MX_SIMD_NEON:
        return "NEON";
    case MX_SIMD_WASM:
        return "wasm SIMD128";
    default:
        return "plain C";
    }
}
