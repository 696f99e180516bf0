#include "base/dispatch.h"

mx_simd mx_best_simd(void) {
#if defined(MX_HAS_AVX2)
    bool runs = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    return runs ? MX_SIMD_AVX2 : MX_SIMD_PLAIN;
#elif defined(MX_HAS_NEON)
    return MX_SIMD_NEON;
#elif defined(MX_HAS_WASM)
    return MX_SIMD_WASM;
#else
    return MX_SIMD_PLAIN;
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
