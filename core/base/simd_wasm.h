/* The vector vocabulary on WebAssembly's SIMD128. */
#ifndef MX_BASE_SIMD_WASM_H
#define MX_BASE_SIMD_WASM_H

#include <stdint.h>
#include <wasm_simd128.h>

#define MX_LANES 4

typedef v128_t mx_vec;
typedef v128_t mx_mask;

static inline mx_vec vec_splat(float value) { return wasm_f32x4_splat(value); }
static inline mx_vec vec_load(const float *from) { return wasm_v128_load(from); }
static inline mx_vec vec_load_bytes(const uint8_t *from) {
    v128_t shorts = wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(from));
    return wasm_f32x4_convert_i32x4(wasm_u32x4_extend_low_u16x8(shorts));
}
static inline void vec_store(float *to, mx_vec a) { wasm_v128_store(to, a); }

static inline mx_vec vec_add(mx_vec a, mx_vec b) { return wasm_f32x4_add(a, b); }
static inline mx_vec vec_sub(mx_vec a, mx_vec b) { return wasm_f32x4_sub(a, b); }
static inline mx_vec vec_mul(mx_vec a, mx_vec b) { return wasm_f32x4_mul(a, b); }
static inline mx_vec vec_div(mx_vec a, mx_vec b) { return wasm_f32x4_div(a, b); }
#ifdef __wasm_relaxed_simd__ /* fused where the processor can, as on AVX2 and NEON */
static inline mx_vec vec_fma(mx_vec a, mx_vec b, mx_vec c) {
    return wasm_f32x4_relaxed_madd(a, b, c);
}
static inline mx_vec vec_fms(mx_vec a, mx_vec b, mx_vec c) {
    return wasm_f32x4_relaxed_nmadd(a, b, c);
}
#else
static inline mx_vec vec_fma(mx_vec a, mx_vec b, mx_vec c) { return vec_add(vec_mul(a, b), c); }
static inline mx_vec vec_fms(mx_vec a, mx_vec b, mx_vec c) { return vec_sub(c, vec_mul(a, b)); }
#endif

/* The "pseudo" forms are one instruction on x86; the IEEE forms are about eight. */
static inline mx_vec vec_min(mx_vec a, mx_vec b) { return wasm_f32x4_pmin(b, a); }
static inline mx_vec vec_max(mx_vec a, mx_vec b) { return wasm_f32x4_pmax(b, a); }
static inline mx_vec vec_abs(mx_vec a) { return wasm_f32x4_abs(a); }
static inline mx_vec vec_sqrt(mx_vec a) { return wasm_f32x4_sqrt(a); }
static inline mx_vec vec_floor(mx_vec a) { return wasm_f32x4_floor(a); }

static inline mx_mask vec_less(mx_vec a, mx_vec b) { return wasm_f32x4_lt(a, b); }
static inline mx_vec vec_select(mx_mask mask, mx_vec yes, mx_vec no) {
    return wasm_v128_bitselect(yes, no, mask);
}

static inline unsigned vec_mask_bits(mx_mask mask) { return wasm_i32x4_bitmask(mask); }

static inline float vec_sum(mx_vec a) {
    mx_vec two = vec_add(a, wasm_i32x4_shuffle(a, a, 2, 3, 0, 1));
    return wasm_f32x4_extract_lane(two, 0) + wasm_f32x4_extract_lane(two, 1);
}

static inline mx_vec vec_evens(mx_vec a, mx_vec b) { return wasm_i32x4_shuffle(a, b, 0, 2, 4, 6); }
static inline mx_vec vec_odds(mx_vec a, mx_vec b) { return wasm_i32x4_shuffle(a, b, 1, 3, 5, 7); }
static inline mx_vec vec_zip_low(mx_vec a, mx_vec b) {
    return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5);
}
static inline mx_vec vec_zip_high(mx_vec a, mx_vec b) {
    return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7);
}

/* Adding 1.5 * 2^23 leaves a whole number of up to 22 bits in a float's last bits. Wasm's own
 * conversion saturates, which takes seven instructions on x86. */
static inline v128_t wasm_whole_numbers(mx_vec a) {
    return wasm_i32x4_sub(vec_add(a, vec_splat(0x1.8p23F)), vec_splat(0x1.8p23F));
}
static inline void vec_store_offsets(int32_t *to, mx_vec x, mx_vec y, int stride) {
    v128_t rows = wasm_i32x4_mul(wasm_whole_numbers(y), wasm_i32x4_splat(stride));
    wasm_v128_store(to, wasm_i32x4_add(rows, wasm_whole_numbers(x)));
}
static inline void vec_gather_pairs(const float *from, const int32_t *offsets, mx_vec *left,
                                    mx_vec *right) {
    mx_vec a = wasm_v128_load64_zero(from + offsets[0]);
    mx_vec b = wasm_v128_load64_zero(from + offsets[2]);
    a = wasm_v128_load64_lane(from + offsets[1], a, 1);
    b = wasm_v128_load64_lane(from + offsets[3], b, 1);
    *left = vec_evens(a, b);
    *right = vec_odds(a, b);
}

#endif
