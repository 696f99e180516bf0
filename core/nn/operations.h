/* What a device must supply to run and train a plan. The CPU's operations take one sample at a
 * time, so that its values stay in cache from the first layer to the last and back. */
#ifndef MX_NN_OPERATIONS_H
#define MX_NN_OPERATIONS_H

#include "base/dispatch.h"
#include "base/random.h"
#include "nn/plan.h"

typedef struct {
    const mx_layer *layer;
    mx_tensor a, b, out;
    const float *weights; /* the whole network's */
    float *scratch;
    bool training;
    mx_random random; /* the same forward and backward */
} mx_call;

/* A backward pass adds to those of `a`, `b` and `weights` that are not NULL. */
typedef struct {
    mx_tensor a, b;
    mx_tensor out;  /* may be overwritten */
    float *weights; /* this layer's; or the sample's record, for an operation that has one */
} mx_gradients;

/* A dense layer's weights are many and each is used once a sample. So its backward pass only writes
 * a record: the gradient of its output, its input, and a 1 for the bias. */
typedef struct {
    const mx_packing *packing;
    const float *first;
    int stride, count;
} mx_records;

static inline int mx_record_size(const mx_packing *packing) {
    return packing->width + packing->depth + 1;
}

typedef struct {
    void (*forward)(const mx_call *call);
    void (*backward)(const mx_call *call, const mx_gradients *gradients);
    /* Writes `gradient` for some rows of the packing, of which the bias is the last. */
    void (*sum_records)(const mx_records *records, int first_row, int row_count, float *gradient);
} mx_operation;

typedef struct {
    mx_operation of[MX_OP_COUNT];
} mx_operations;

mx_operations mx_cpu_operations(mx_simd simd);

/* Each file of kernels fills its part of the table. */
typedef mx_operations mx_convolution_kernels, mx_gradient_kernels, mx_dense_kernels,
    mx_pixel_kernels, mx_attention_kernels;
MX_DECLARE_KERNELS(mx_convolution_kernels);
MX_DECLARE_KERNELS(mx_gradient_kernels);
MX_DECLARE_KERNELS(mx_dense_kernels);
MX_DECLARE_KERNELS(mx_pixel_kernels);
MX_DECLARE_KERNELS(mx_attention_kernels);

#endif
