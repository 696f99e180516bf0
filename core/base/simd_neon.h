/* The vector vocabulary on 64-bit Arm's NEON. */
#ifndef MX_BASE_SIMD_NEON_H
#define MX_BASE_SIMD_NEON_H

#include <arm_neon.h>
#include <stdint.h>
#include <string.h>

#define MX_LANES 4

typedef float32x4_t mx_vec;
typedef uint32x4_t mx_mask;

static inline mx_vec vec_splat(float value) { return vdupq_n_f32(value); }
static inline mx_vec vec_load(const float *from) { return vld1q_f32(from); }
static inline mx_vec vec_load_bytes(const uint8_t *from) {
    uint32_t four;
    memcpy(&four, from, sizeof four);
    return vcvtq_f32_u32(vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(four)))));
}
static inline void vec_store(float *to, mx_vec a) { vst1q_f32(to, a); }

static inline mx_vec vec_add(mx_vec a, mx_vec b) { return vaddq_f32(a, b); }
static inline mx_vec vec_sub(mx_vec a, mx_vec b) { return vsubq_f32(a, b); }
static inline mx_vec vec_mul(mx_vec a, mx_vec b) { return vmulq_f32(a, b); }
static inline mx_vec vec_div(mx_vec a, mx_vec b) { return vdivq_f32(a, b); }
static inline mx_vec vec_fma(mx_vec a, mx_vec b, mx_vec c) { return vfmaq_f32(c, a, b); }
static inline mx_vec vec_fms(mx_vec a, mx_vec b, mx_vec c) { return vfmsq_f32(c, a, b); }

static inline mx_vec vec_min(mx_vec a, mx_vec b) { return vminnmq_f32(a, b); }
static inline mx_vec vec_max(mx_vec a, mx_vec b) { return vmaxnmq_f32(a, b); }
static inline mx_vec vec_abs(mx_vec a) { return vabsq_f32(a); }
static inline mx_vec vec_sqrt(mx_vec a) { return vsqrtq_f32(a); }
static inline mx_vec vec_floor(mx_vec a) { return vrndmq_f32(a); }

static inline mx_mask vec_less(mx_vec a, mx_vec b) { return vcltq_f32(a, b); }
static inline mx_vec vec_select(mx_mask mask, mx_vec yes, mx_vec no) {
    return vbslq_f32(mask, yes, no);
}

static inline unsigned vec_mask_bits(mx_mask mask) {
    static const uint32_t bits[MX_LANES] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(bits)));
}

static inline float vec_sum(mx_vec a) { return vaddvq_f32(a); }

static inline mx_vec vec_evens(mx_vec a, mx_vec b) { return vuzp1q_f32(a, b); }
static inline mx_vec vec_odds(mx_vec a, mx_vec b) { return vuzp2q_f32(a, b); }
static inline mx_vec vec_zip_low(mx_vec a, mx_vec b) { return vzip1q_f32(a, b); }
static inline mx_vec vec_zip_high(mx_vec a, mx_vec b) { return vzip2q_f32(a, b); }

static inline void vec_store_offsets(int32_t *to, mx_vec x, mx_vec y, int stride) {
    vst1q_s32(to, vmlaq_n_s32(vcvtq_s32_f32(x), vcvtq_s32_f32(y), stride));
}
static inline void vec_gather_pairs(const float *from, const int32_t *offsets, mx_vec *left,
                                    mx_vec *right) {
    mx_vec a = vcombine_f32(vld1_f32(from + offsets[0]), vld1_f32(from + offsets[1]));
    mx_vec b = vcombine_f32(vld1_f32(from + offsets[2]), vld1_f32(from + offsets[3]));
    *left = vec_evens(a, b);
    *right = vec_odds(a, b);
}

#endif
