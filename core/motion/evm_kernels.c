#include "motion/evm_kernels.h"

#include "base/scalar.h"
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

static void add(const mx_plane *a, const mx_plane *b, float low, float high, const mx_plane *out) {
    const int width = out->width;
    for (int y = 0; y < out->height; y++) {
        const float *row_a = mx_plane_row(a, y), *row_b = mx_plane_row(b, y);
        float *row = mx_plane_row(out, y);
        int x = 0;
        for (; x + MX_LANES <= width; x += MX_LANES) {
            mx_vec sum = vec_add(vec_load(row_a + x), vec_load(row_b + x));
            vec_store(row + x, vec_clamp(sum, vec_splat(low), vec_splat(high)));
        }
        for (; x < width; x++) row[x] = mx_clamp(row_a[x] + row_b[x], low, high);
    }
}

const mx_evm_kernels MX_KERNELS(mx_evm_kernels) = {.advance = advance, .add = add};
