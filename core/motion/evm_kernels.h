#ifndef MX_MOTION_EVM_KERNELS_H
#define MX_MOTION_EVM_KERNELS_H

#include "base/dispatch.h"
#include "image/plane.h"

/* A band-pass filter for each pixel, in planes of one size from mx_plane_allocate. */
typedef struct {
    mx_plane input; /* the last one */
    mx_plane output;
    mx_plane rate; /* of the output, a second */
} mx_evm_filter;

/* The new output and the new rate, as weights of the old output, the old rate and the change of the
 * input. */
typedef struct {
    float output[3], rate[3];
} mx_evm_step;

typedef struct {
    /* `input` comes from mx_plane_allocate. */
    void (*advance)(const mx_evm_filter *filter, const mx_plane *input, const mx_evm_step *step);
} mx_evm_kernels;

MX_DECLARE_KERNELS(mx_evm_kernels);

#endif
