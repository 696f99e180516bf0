/* Vectors of MX_LANES 32-bit integers, for `*_kernels.c` files. Their sums wrap, and are exact, so
 * every set gives the same bits. The plain words define the others. */
#ifndef MX_BASE_SIMD_INTEGER_H
#define MX_BASE_SIMD_INTEGER_H

#include "base/simd.h"

#if defined(MX_BUILD_VECTOR) && defined(MX_HAS_AVX2)

/* With __m256i, whose lanes have 64 bits, GCC keeps two copies of each sum, and spills. */
typedef uint32_t mx_ivec __attribute__((vector_size(32)));
static inline mx_ivec ivec_splat(uint32_t value) { return (mx_ivec)_mm256_set1_epi32((int)value); }
static inline mx_ivec ivec_load(const uint32_t *from) {
    return (mx_ivec)_mm256_loadu_si256((const __m256i *)from);
}
static inline void ivec_store(uint32_t *to, mx_ivec a) {
    _mm256_storeu_si256((__m256i *)to, (__m256i)a);
}
static inline mx_ivec ivec_add(mx_ivec a, mx_ivec b) { return a + b; }
static inline mx_ivec ivec_sub(mx_ivec a, mx_ivec b) { return a - b; }
static inline mx_ivec ivec_dot_halves(mx_ivec a, mx_ivec b) {
    return (mx_ivec)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

#elif defined(MX_BUILD_VECTOR) && defined(MX_HAS_NEON)

typedef uint32x4_t mx_ivec;
static inline mx_ivec ivec_splat(uint32_t value) { return vdupq_n_u32(value); }
static inline mx_ivec ivec_load(const uint32_t *from) { return vld1q_u32(from); }
static inline void ivec_store(uint32_t *to, mx_ivec a) { vst1q_u32(to, a); }
static inline mx_ivec ivec_add(mx_ivec a, mx_ivec b) { return vaddq_u32(a, b); }
static inline mx_ivec ivec_sub(mx_ivec a, mx_ivec b) { return vsubq_u32(a, b); }
static inline mx_ivec ivec_dot_halves(mx_ivec a, mx_ivec b) {
    const uint16x8_t left = vreinterpretq_u16_u32(a), right = vreinterpretq_u16_u32(b);
    return vpaddq_u32(vmull_u16(vget_low_u16(left), vget_low_u16(right)),
                      vmull_high_u16(left, right));
}

#elif defined(MX_BUILD_VECTOR) && defined(MX_HAS_WASM)

typedef v128_t mx_ivec;
static inline mx_ivec ivec_splat(uint32_t value) { return wasm_u32x4_splat(value); }
static inline mx_ivec ivec_load(const uint32_t *from) { return wasm_v128_load(from); }
static inline void ivec_store(uint32_t *to, mx_ivec a) { wasm_v128_store(to, a); }
static inline mx_ivec ivec_add(mx_ivec a, mx_ivec b) { return wasm_i32x4_add(a, b); }
static inline mx_ivec ivec_sub(mx_ivec a, mx_ivec b) { return wasm_i32x4_sub(a, b); }
static inline mx_ivec ivec_dot_halves(mx_ivec a, mx_ivec b) { return wasm_i32x4_dot_i16x8(a, b); }

#else

typedef struct {
    uint32_t lane[MX_LANES];
} mx_ivec;
static inline mx_ivec ivec_splat(uint32_t value) { MX_RETURN_LANES(mx_ivec, value); }
static inline mx_ivec ivec_load(const uint32_t *from) { MX_RETURN_LANES(mx_ivec, from[i]); }
static inline void ivec_store(uint32_t *to, mx_ivec a) { memcpy(to, a.lane, sizeof a.lane); }
static inline mx_ivec ivec_add(mx_ivec a, mx_ivec b) {
    MX_RETURN_LANES(mx_ivec, a.lane[i] + b.lane[i]);
}
static inline mx_ivec ivec_sub(mx_ivec a, mx_ivec b) {
    MX_RETURN_LANES(mx_ivec, a.lane[i] - b.lane[i]);
}
/* A lane holds two 16-bit halves, each below 2^15: low times low, plus high times high. */
static inline mx_ivec ivec_dot_halves(mx_ivec a, mx_ivec b) {
    MX_RETURN_LANES(mx_ivec, (a.lane[i] & 0xffff) * (b.lane[i] & 0xffff) +
                                 (a.lane[i] >> 16) * (b.lane[i] >> 16));
}

#endif

#endif
