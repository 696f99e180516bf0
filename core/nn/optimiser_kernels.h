#ifndef MX_NN_OPTIMISER_KERNELS_H
#define MX_NN_OPTIMISER_KERNELS_H

#include "base/dispatch.h"
#include "nn/trainer.h"

/* Arrays of the same length, a multiple of MX_MAX_LANES. */
typedef struct {
    float *weights, *gradient, *average;
    float *velocity, *squares; /* running means of the gradient, and of its square */
} mx_optimiser_state;

typedef struct {
    mx_update update;
    float gradient_scale; /* from clipping */
    int number;           /* from 1 */
} mx_optimiser_step;

typedef struct {
    /* Writes the sum of `part_count` arrays, in their order. */
    void (*add_up)(const float *const *parts, int part_count, int count, float *sum);
    float (*sum_squares)(const float *values, int count);
    void (*step)(const mx_optimiser_step *step, const mx_optimiser_state *state, int first,
                 int count);
} mx_optimiser_kernels;

MX_DECLARE_KERNELS(mx_optimiser_kernels);

#endif
