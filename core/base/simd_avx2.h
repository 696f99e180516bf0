/* The vector vocabulary on AVX2 with FMA. */
#ifndef MX_BASE_SIMD_AVX2_H
#define MX_BASE_SIMD_AVX2_H

#include <immintrin.h>
#include <stdint.h>

#define MX_LANES 8

typedef __m256 mx_vec;
typedef __m256 mx_mask;

static inline mx_vec vec_splat(float value) { return _mm256_set1_ps(value); }
static inline mx_vec vec_load(const float *from) { return _mm256_loadu_ps(from); }
static inline mx_vec vec_load_bytes(const uint8_t *from) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadu_si64(from)));
}
static inline void vec_store(float *to, mx_vec a) { _mm256_storeu_ps(to, a); }

static inline mx_vec vec_add(mx_vec a, mx_vec b) { return _mm256_add_ps(a, b); }
static inline mx_vec vec_sub(mx_vec a, mx_vec b) { return _mm256_sub_ps(a, b); }
static inline mx_vec vec_mul(mx_vec a, mx_vec b) { return _mm256_mul_ps(a, b); }
static inline mx_vec vec_div(mx_vec a, mx_vec b) { return _mm256_div_ps(a, b); }
static inline mx_vec vec_fma(mx_vec a, mx_vec b, mx_vec c) { return _mm256_fmadd_ps(a, b, c); }
static inline mx_vec vec_fms(mx_vec a, mx_vec b, mx_vec c) { return _mm256_fnmadd_ps(a, b, c); }

static inline mx_vec vec_min(mx_vec a, mx_vec b) { return _mm256_min_ps(a, b); }
static inline mx_vec vec_max(mx_vec a, mx_vec b) { return _mm256_max_ps(a, b); }
static inline mx_vec vec_abs(mx_vec a) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), a); }
static inline mx_vec vec_sqrt(mx_vec a) { return _mm256_sqrt_ps(a); }
static inline mx_vec vec_floor(mx_vec a) { return _mm256_floor_ps(a); }

static inline mx_mask vec_less(mx_vec a, mx_vec b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
static inline mx_vec vec_select(mx_mask mask, mx_vec yes, mx_vec no) {
    return _mm256_blendv_ps(no, yes, mask);
}

static inline unsigned vec_mask_bits(mx_mask mask) { return (unsigned)_mm256_movemask_ps(mask); }

static inline float vec_sum(mx_vec a) {
    __m128 four = _mm_add_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    __m128 two = _mm_add_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)));
}

/* AVX shuffles work within each half; this swaps the two middle quarters. */
static inline mx_vec avx2_cross_halves(mx_vec a) {
    return _mm256_castpd_ps(_mm256_permute4x64_pd(_mm256_castps_pd(a), 0xd8));
}
static inline mx_vec vec_evens(mx_vec a, mx_vec b) {
    return avx2_cross_halves(_mm256_shuffle_ps(a, b, 0x88));
}
static inline mx_vec vec_odds(mx_vec a, mx_vec b) {
    return avx2_cross_halves(_mm256_shuffle_ps(a, b, 0xdd));
}
static inline mx_vec vec_zip_low(mx_vec a, mx_vec b) {
    return _mm256_unpacklo_ps(avx2_cross_halves(a), avx2_cross_halves(b));
}
static inline mx_vec vec_zip_high(mx_vec a, mx_vec b) {
    return _mm256_unpackhi_ps(avx2_cross_halves(a), avx2_cross_halves(b));
}

static inline void vec_store_offsets(int32_t *to, mx_vec x, mx_vec y, int stride) {
    __m256i rows = _mm256_mullo_epi32(_mm256_cvttps_epi32(y), _mm256_set1_epi32(stride));
    _mm256_storeu_si256((__m256i *)to, _mm256_add_epi32(rows, _mm256_cvttps_epi32(x)));
}
static inline __m128 avx2_two_pairs(const float *from, const int32_t *offsets) {
    return _mm_castsi128_ps(
        _mm_unpacklo_epi64(_mm_loadu_si64(from + offsets[0]), _mm_loadu_si64(from + offsets[1])));
}
/* Eight 64-bit loads beat two gather instructions, which are microcoded on AMD. */
static inline void vec_gather_pairs(const float *from, const int32_t *offsets, mx_vec *left,
                                    mx_vec *right) {
    mx_vec a = _mm256_set_m128(avx2_two_pairs(from, offsets + 4), avx2_two_pairs(from, offsets));
    mx_vec b =
        _mm256_set_m128(avx2_two_pairs(from, offsets + 6), avx2_two_pairs(from, offsets + 2));
    *left = _mm256_shuffle_ps(a, b, 0x88);
    *right = _mm256_shuffle_ps(a, b, 0xdd);
}
static inline void vec_gather_quads(const float *from, const int32_t *offsets, mx_vec quad[4]) {
    mx_vec rows[4];
    for (int i = 0; i < 4; i++)
        rows[i] = _mm256_loadu2_m128(from + offsets[i + 4], from + offsets[i]);
    mx_vec a = _mm256_shuffle_ps(rows[0], rows[1], 0x44),
           b = _mm256_shuffle_ps(rows[2], rows[3], 0x44);
    mx_vec c = _mm256_shuffle_ps(rows[0], rows[1], 0xee),
           d = _mm256_shuffle_ps(rows[2], rows[3], 0xee);
    quad[0] = _mm256_shuffle_ps(a, b, 0x88);
    quad[1] = _mm256_shuffle_ps(a, b, 0xdd);
    quad[2] = _mm256_shuffle_ps(c, d, 0x88);
    quad[3] = _mm256_shuffle_ps(c, d, 0xdd);
}

#endif
