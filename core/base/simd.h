/* The vector vocabulary, for `*_kernels.c` files only. simd_plain.h says what each word means.
 * Loads and stores need no alignment. */
#ifndef MX_BASE_SIMD_H
#define MX_BASE_SIMD_H

#include "base/dispatch.h"

#include <string.h>

#if defined(MX_BUILD_WIDE)
#include "base/simd_avx512.h"
#elif defined(MX_BUILD_VECTOR) && defined(MX_HAS_AVX2)
#include "base/simd_avx2.h"
#elif defined(MX_BUILD_VECTOR) && defined(MX_HAS_NEON)
#include "base/simd_neon.h"
#elif defined(MX_BUILD_VECTOR) && defined(MX_HAS_WASM)
#include "base/simd_wasm.h"
#else
#include "base/simd_plain.h"
#endif

#if MX_LANES == 4
/* from[offset] to from[offset + 3], for each lane's offset. */
static inline void vec_gather_quads(const float *from, const int32_t *offsets, mx_vec quad[4]) {
    mx_vec a = vec_load(from + offsets[0]), b = vec_load(from + offsets[1]);
    mx_vec c = vec_load(from + offsets[2]), d = vec_load(from + offsets[3]);
    quad[0] = vec_zip_low(vec_zip_low(a, c), vec_zip_low(b, d));
    quad[1] = vec_zip_high(vec_zip_low(a, c), vec_zip_low(b, d));
    quad[2] = vec_zip_low(vec_zip_high(a, c), vec_zip_high(b, d));
    quad[3] = vec_zip_high(vec_zip_high(a, c), vec_zip_high(b, d));
}
#endif

/* Where a picture has no true match, flow magnifies a difference in the last bit into pixels. So
 * the kernels that lead to flow define this first, and give the same bits on every target. */
#ifdef MX_UNFUSED
#define vec_fma(a, b, c) vec_add(vec_mul(a, b), c)
#define vec_fms(a, b, c) vec_sub(c, vec_mul(a, b))
#endif

/* Constant arguments must reach the loops over a few vectors, or those end up in memory. */
#define SPECIALISED static inline __attribute__((always_inline))

static inline mx_vec vec_zero(void) { return vec_splat(0); }

/* 0, 1, 2, .. */
static inline mx_vec vec_iota(void) {
    static const float counts[MX_WIDE_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                8, 9, 10, 11, 12, 13, 14, 15};
    return vec_load(counts);
}

/* The first `count` lanes, for the end of a row; the others are 0. */
static inline mx_vec vec_load_some(const float *from, int count) {
    if (count >= MX_LANES) return vec_load(from);
    float lanes[MX_LANES] = {0};
    memcpy(lanes, from, (size_t)count * sizeof *from);
    return vec_load(lanes);
}

static inline void vec_store_some(float *to, mx_vec a, int count) {
    if (count >= MX_LANES) {
        vec_store(to, a);
        return;
    }
    float lanes[MX_LANES];
    vec_store(lanes, a);
    memcpy(to, lanes, (size_t)count * sizeof *to);
}

static inline mx_vec vec_clamp(mx_vec a, mx_vec low, mx_vec high) {
    return vec_min(vec_max(a, low), high);
}

/* a where share is 0, b where it is 1. */
static inline mx_vec vec_mix(mx_vec a, mx_vec b, mx_vec share) {
    return vec_fma(vec_sub(b, a), share, a);
}

#endif
