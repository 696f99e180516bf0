/* The vector vocabulary in plain C, which defines it. */
#ifndef MX_BASE_SIMD_PLAIN_H
#define MX_BASE_SIMD_PLAIN_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define MX_LANES 4

typedef struct {
    float lane[MX_LANES];
} mx_vec;

typedef struct {
    bool lane[MX_LANES];
} mx_mask;

#define MX_RETURN_LANES(type, value_at_i)                                                          \
    type result;                                                                                   \
    for (int i = 0; i < MX_LANES; i++) result.lane[i] = (value_at_i);                              \
    return result

static inline mx_vec vec_splat(float value) { MX_RETURN_LANES(mx_vec, value); }
static inline mx_vec vec_load(const float *from) { MX_RETURN_LANES(mx_vec, from[i]); }
static inline mx_vec vec_load_bytes(const uint8_t *from) { MX_RETURN_LANES(mx_vec, from[i]); }
static inline void vec_store(float *to, mx_vec a) {
    for (int i = 0; i < MX_LANES; i++) to[i] = a.lane[i];
}

static inline mx_vec vec_add(mx_vec a, mx_vec b) { MX_RETURN_LANES(mx_vec, a.lane[i] + b.lane[i]); }
static inline mx_vec vec_sub(mx_vec a, mx_vec b) { MX_RETURN_LANES(mx_vec, a.lane[i] - b.lane[i]); }
static inline mx_vec vec_mul(mx_vec a, mx_vec b) { MX_RETURN_LANES(mx_vec, a.lane[i] * b.lane[i]); }
static inline mx_vec vec_div(mx_vec a, mx_vec b) { MX_RETURN_LANES(mx_vec, a.lane[i] / b.lane[i]); }
/* a * b + c and c - a * b; rounded once or twice, as the target prefers. */
static inline mx_vec vec_fma(mx_vec a, mx_vec b, mx_vec c) { return vec_add(vec_mul(a, b), c); }
static inline mx_vec vec_fms(mx_vec a, mx_vec b, mx_vec c) { return vec_sub(c, vec_mul(a, b)); }

/* Where a is NaN, both give b. */
static inline mx_vec vec_min(mx_vec a, mx_vec b) {
    MX_RETURN_LANES(mx_vec, a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i]);
}
static inline mx_vec vec_max(mx_vec a, mx_vec b) {
    MX_RETURN_LANES(mx_vec, a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i]);
}
static inline mx_vec vec_abs(mx_vec a) { MX_RETURN_LANES(mx_vec, fabsf(a.lane[i])); }
static inline mx_vec vec_sqrt(mx_vec a) { MX_RETURN_LANES(mx_vec, sqrtf(a.lane[i])); }
static inline mx_vec vec_floor(mx_vec a) { MX_RETURN_LANES(mx_vec, floorf(a.lane[i])); }

static inline mx_mask vec_less(mx_vec a, mx_vec b) {
    MX_RETURN_LANES(mx_mask, a.lane[i] < b.lane[i]);
}
static inline mx_vec vec_select(mx_mask mask, mx_vec yes, mx_vec no) {
    MX_RETURN_LANES(mx_vec, mask.lane[i] ? yes.lane[i] : no.lane[i]);
}

/* Lane i gives bit i. */
static inline unsigned vec_mask_bits(mx_mask mask) {
    unsigned bits = 0;
    for (int i = 0; i < MX_LANES; i++) bits |= (unsigned)mask.lane[i] << i;
    return bits;
}

static inline float vec_sum(mx_vec a) { return (a.lane[0] + a.lane[2]) + (a.lane[1] + a.lane[3]); }

/* The even and the odd lanes of a followed by b. */
static inline mx_vec vec_evens(mx_vec a, mx_vec b) {
    return (mx_vec){{a.lane[0], a.lane[2], b.lane[0], b.lane[2]}};
}
static inline mx_vec vec_odds(mx_vec a, mx_vec b) {
    return (mx_vec){{a.lane[1], a.lane[3], b.lane[1], b.lane[3]}};
}
/* The first and the second half of a0 b0 a1 b1 .. */
static inline mx_vec vec_zip_low(mx_vec a, mx_vec b) {
    return (mx_vec){{a.lane[0], b.lane[0], a.lane[1], b.lane[1]}};
}
static inline mx_vec vec_zip_high(mx_vec a, mx_vec b) {
    return (mx_vec){{a.lane[2], b.lane[2], a.lane[3], b.lane[3]}};
}

/* x + y * stride, for whole numbers x and y. */
static inline void vec_store_offsets(int32_t *to, mx_vec x, mx_vec y, int stride) {
    for (int i = 0; i < MX_LANES; i++) to[i] = (int32_t)x.lane[i] + (int32_t)y.lane[i] * stride;
}
/* from[offset] and from[offset + 1], for each lane's offset. */
static inline void vec_gather_pairs(const float *from, const int32_t *offsets, mx_vec *left,
                                    mx_vec *right) {
    for (int i = 0; i < MX_LANES; i++) {
        left->lane[i] = from[offsets[i]];
        right->lane[i] = from[offsets[i] + 1];
    }
}

#endif
