/* The layers of a head. Dense layers skip inputs that are zero: about half of those after a ReLU,
 * and all those of an absent stream. */
#include "base/scalar.h"
#include "nn/vectors.h"

/* Factors are sifted this many at a time, and rows added this many at a time. */
enum { SIFTED = 64, ROWS_AT_ONCE = 4 };

typedef struct {
    const float *first;
    ptrdiff_t stride;
} strided;

/* out += the sum of factor i times row i. */
static void add_rows(strided factors, strided rows, int count, int width, float *out) {
    for (int start = 0; start < count; start += SIFTED) {
        float kept[SIFTED + ROWS_AT_ONCE] = {0};
        ptrdiff_t from[SIFTED + ROWS_AT_ONCE] = {0};
        int found = 0;
        for (int i = start; i < mx_min_int(start + SIFTED, count); i++) {
            kept[found] = factors.first[i * factors.stride];
            from[found] = i * rows.stride;
            found += kept[found] != 0;
        }
        for (; found % ROWS_AT_ONCE != 0; found++) {
            kept[found] = 0;
            from[found] = from[0];
        }
        for (int i = 0; i < found; i += ROWS_AT_ONCE) {
            mx_vec factor[ROWS_AT_ONCE];
            for (int r = 0; r < ROWS_AT_ONCE; r++) factor[r] = vec_splat(kept[i + r]);
            for (int c = 0; c < width; c += MX_LANES) {
                mx_vec sum = vec_load(out + c);
                for (int r = 0; r < ROWS_AT_ONCE; r++)
                    sum = vec_fma(factor[r], vec_load(rows.first + from[i + r] + c), sum);
                vec_store(out + c, sum);
            }
        }
    }
}

static void dense(const mx_call *call) {
    const mx_packing *packing = &call->layer->packing;
    const float *kernel = call->weights + packing->at;
    float *out = call->out.data;
    mx_tensor_read(call->a, call->scratch);
    memcpy(out, kernel + mx_packing_kernel_size(packing), (size_t)packing->width * sizeof *out);
    add_rows((strided){call->scratch, 1}, (strided){kernel, packing->width}, packing->depth,
             packing->width, out);
    for (int c = 0; c < packing->width && call->layer->activation == MX_RELU; c += MX_LANES)
        vec_store(out + c, vec_max(vec_load(out + c), vec_zero()));
}

static void dense_backward(const mx_call *call, const mx_gradients *gradients) {
    const mx_packing *packing = &call->layer->packing;
    float *gradient = gradients->out.data, *values = call->scratch;
    for (int c = 0; c < packing->width; c += MX_LANES)
        vec_store(gradient + c, vec_before_activation(vec_load(gradient + c), call->out.data + c,
                                                      call->layer->activation));
    if (gradients->weights) {
        mx_tensor_read(call->a, gradients->weights + packing->width);
        memcpy(gradients->weights, gradient, (size_t)packing->width * sizeof *gradient);
        gradients->weights[packing->width + packing->depth] = 1;
    }
    if (!gradients->a.data) return;
    mx_tensor_read(call->a, values);
    const float *row = call->weights + packing->at;
    for (int i = 0; i < packing->depth; i++, row += packing->width)
        if (values[i] != 0 || !call->layer->reads_rectified)
            values[i] = mx_dot(row, gradient, packing->width);
    mx_tensor_add(gradients->a, values);
}

static void sum_records(const mx_records *records, int first_row, int row_count, float *gradient) {
    int width = records->packing->width;
    for (int row = first_row; row < first_row + row_count; row++, gradient += width) {
        memset(gradient, 0, (size_t)width * sizeof *gradient);
        add_rows((strided){records->first + width + row, records->stride},
                 (strided){records->first, records->stride}, records->count, width, gradient);
    }
}

static void concat(const mx_call *call) {
    const mx_layout *layout = call->out.layout;
    for (int c = layout->shape.channels; c < layout->pixel; c++) call->out.data[c] = 0;
    mx_tensor_read(call->a, call->out.data);
    mx_tensor_read(call->b, call->out.data + mx_shape_size(call->a.layout->shape));
}

static void concat_backward(const mx_call *call, const mx_gradients *gradients) {
    const float *gradient = gradients->out.data;
    if (gradients->a.data) mx_tensor_add(gradients->a, gradient);
    if (gradients->b.data)
        mx_tensor_add(gradients->b, gradient + mx_shape_size(call->a.layout->shape));
}

/* to += from, thinned and scaled so that its mean stays. */
static void add_thinned(const mx_call *call, mx_tensor from, mx_tensor to) {
    mx_random random = call->random;
    float share = call->training ? (float)call->layer->drop_percent / 100 : 0;
    float factors[2] = {1 / (1 - share), 0};
    MX_FOR_EACH_PIXEL(y, x, to.layout) {
        const float *values = mx_tensor_pixel(from, y, x);
        float *sums = mx_tensor_pixel(to, y, x);
        for (int c = 0; c < to.layout->shape.channels; c++)
            sums[c] += values[c] * factors[call->training && mx_random_chance(&random, share)];
    }
}

static void dropout(const mx_call *call) {
    mx_tensor_clear(call->out);
    add_thinned(call, call->a, call->out);
}

static void dropout_backward(const mx_call *call, const mx_gradients *gradients) {
    add_thinned(call, gradients->out, gradients->a);
}

const mx_dense_kernels MX_KERNELS(mx_dense_kernels) = {{
    [MX_OP_DENSE] = {.forward = dense, .backward = dense_backward, .sum_records = sum_records},
    [MX_OP_CONCAT] = {.forward = concat, .backward = concat_backward},
    [MX_OP_DROPOUT] = {.forward = dropout, .backward = dropout_backward},
}};
