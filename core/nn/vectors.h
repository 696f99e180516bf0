/* Vector arithmetic that several files of kernels share. */
#ifndef MX_NN_VECTORS_H
#define MX_NN_VECTORS_H

#include "base/simd.h"
#include "nn/operations.h"

/* Registers are handed out worse in one huge function, above all by wasm engines. */
#define SEPARATE static __attribute__((noinline))

/* Only PReLU has any. They come less one, which saves an instruction for each value. */
static inline mx_vec vec_slopes(mx_activation activation, const float *slopes, ptrdiff_t channel) {
    return activation == MX_PRELU ? vec_sub(vec_load(slopes + channel), vec_splat(1)) : vec_zero();
}

static inline mx_vec vec_activate(mx_vec value, mx_activation activation, mx_vec slopes) {
    if (activation == MX_LINEAR) return value;
    /* With +0, GCC 15 makes two instructions of one. */
    mx_vec zero = vec_splat(-0.0F);
    if (activation == MX_RELU) return vec_max(value, zero);
    return vec_fma(vec_min(value, zero), slopes, value);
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

#ifndef MX_BUILD_WIDE /* a sum across lanes would differ from AVX2's */
static inline float mx_dot(const float *a, const float *b, int padded_count) {
    mx_vec sum = vec_zero();
    for (int i = 0; i < padded_count; i += MX_LANES)
        sum = vec_fma(vec_load(a + i), vec_load(b + i), sum);
    return vec_sum(sum);
}
#endif

#endif
