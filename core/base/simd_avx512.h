/* The words of the vector vocabulary that convolutions use, on AVX-512. They work lane by lane, and
 * give the same bits as on AVX2. */
#ifndef MX_BASE_SIMD_AVX512_H
#define MX_BASE_SIMD_AVX512_H

#include <immintrin.h>
#include <stdint.h>

#define MX_LANES 16

typedef __m512 mx_vec;
typedef __mmask16 mx_mask;

static inline mx_vec vec_splat(float value) { return _mm512_set1_ps(value); }
static inline mx_vec vec_load(const float *from) { return _mm512_loadu_ps(from); }
static inline void vec_store(float *to, mx_vec a) { _mm512_storeu_ps(to, a); }

static inline mx_vec vec_add(mx_vec a, mx_vec b) { return _mm512_add_ps(a, b); }
static inline mx_vec vec_sub(mx_vec a, mx_vec b) { return _mm512_sub_ps(a, b); }
static inline mx_vec vec_fma(mx_vec a, mx_vec b, mx_vec c) { return _mm512_fmadd_ps(a, b, c); }

static inline mx_vec vec_min(mx_vec a, mx_vec b) { return _mm512_min_ps(a, b); }
static inline mx_vec vec_max(mx_vec a, mx_vec b) { return _mm512_max_ps(a, b); }
static inline mx_vec vec_abs(mx_vec a) { return _mm512_abs_ps(a); }

static inline mx_mask vec_less(mx_vec a, mx_vec b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
static inline mx_vec vec_select(mx_mask mask, mx_vec yes, mx_vec no) {
    return _mm512_mask_blend_ps(mask, no, yes);
}

static inline unsigned vec_mask_bits(mx_mask mask) { return mask; }

#endif
