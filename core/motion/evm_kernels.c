#include "motion/evm_kernels.h"

#include "base/simd.h"

/* Keeps the state of a still pixel from decaying into denormal numbers, which are slow. */
static const float STATE_FLOOR = 1e-18F;

static inline mx_vec weigh(const float *weights, mx_vec output, mx_vec rate, mx_vec change) {
    mx_vec sum = vec_fma(change, vec_splat(weights[2]), vec_splat(STATE_FLOOR));
    return vec_fma(output, vec_splat(weights[0]), vec_fma(rate, vec_splat(weights[1]), sum));
}

static void advance(const mx_evm_filter *filter, const mx_plane *input, const mx_evm_step *step) {
    const mx_evm_step weights = *step;
    const float *inputs = input->data;
    float *last = filter->input.data, *outputs = filter->output.data, *rates = filter->rate.data;
    ptrdiff_t count = (ptrdiff_t)input->stride * input->height;
    for (ptrdiff_t i = 0; i < count; i += MX_LANES) {
        mx_vec now = vec_load(inputs + i), change = vec_sub(now, vec_load(last + i));
        mx_vec output = vec_load(outputs + i), rate = vec_load(rates + i);
        vec_store(last + i, now);
        vec_store(outputs + i, weigh(weights.output, output, rate, change));
        vec_store(rates + i, weigh(weights.rate, output, rate, change));
    }
}

const mx_evm_kernels MX_KERNELS(mx_evm_kernels) = {.advance = advance};
