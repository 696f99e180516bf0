/* Vector arithmetic that several files of kernels share. */
#ifndef MX_NN_VECTORS_H
#define MX_NN_VECTORS_H

#include "base/simd.h"
#include "nn/operations.h"

/* Constant arguments must reach the loops over a few vectors, or those end up in memory. */
#define SPECIALISED static inline __attribute__((always_inline))

/* Only PReLU has any. */
static inline mx_vec vec_slopes(mx_activation activation, const float *slopes, int channel) {
    return activation == MX_PRELU ? vec_load(slopes + channel) : vec_zero();
}

static inline mx_vec vec_activate(mx_vec value, mx_activation activation, mx_vec slopes) {
    if (activation == MX_LINEAR) return value;
    mx_vec positive = vec_max(value, vec_zero());
    if (activation == MX_RELU) return positive;
    return vec_fma(vec_min(value, vec_zero()), slopes, positive);
}

/* The gradient before a linear or ReLU activation whose result was `out`. */
static inline mx_vec vec_before_activation(mx_vec gradient, const float *out,
                                           mx_activation activation) {
    if (activation == MX_LINEAR) return gradient;
    return vec_select(vec_less(vec_zero(), vec_load(out)), gradient, vec_zero());
}

static inline void vec_add_to(float *to, mx_vec value) {
    vec_store(to, vec_add(vec_load(to), value));
}

static inline float mx_dot(const float *a, const float *b, int padded_count) {
    mx_vec sum = vec_zero();
    for (int i = 0; i < padded_count; i += MX_LANES)
        sum = vec_fma(vec_load(a + i), vec_load(b + i), sum);
    return vec_sum(sum);
}

#endif
