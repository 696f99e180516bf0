#ifndef MX_MOTION_TVL1_KERNELS_H
#define MX_MOTION_TVL1_KERNELS_H

#include "base/dispatch.h"
#include "image/plane.h"

/* The planes of one pyramid level. */
typedef enum {
    MX_TVL1_U,
    MX_TVL1_V,
    MX_TVL1_DUAL_UX, /* p1 and p2 of the paper */
    MX_TVL1_DUAL_UY,
    MX_TVL1_DUAL_VX,
    MX_TVL1_DUAL_VY,
    /* The brightness error is RESIDUAL + GRADIENT_X u + GRADIENT_Y v. */
    MX_TVL1_GRADIENT_X,
    MX_TVL1_GRADIENT_Y,
    MX_TVL1_RESIDUAL,
    MX_TVL1_INVERSE_SQUARE, /* 1 / (the gradient's squared length + softening) */
    MX_TVL1_FIRST,
    MX_TVL1_SECOND,
    MX_TVL1_WARPED,
    MX_TVL1_FIELDS
} mx_tvl1_field;

/* Kernels work on whole vectors and read one pixel past every edge. So each field has a row of
 * zeros above and below it, and each row is padded to whole vectors and then by a vector of zeros.
 */
typedef struct {
    float *fields[MX_TVL1_FIELDS];
    int width, height, stride;
} mx_tvl1_level;

static inline mx_plane mx_tvl1_plane(const mx_tvl1_level *level, mx_tvl1_field field) {
    return (mx_plane){level->fields[field], level->width, level->height, level->stride};
}

typedef struct {
    float data_step; /* lambda theta */
    float coupling;  /* theta */
    float dual_step; /* tau / theta */
} mx_tvl1_steps;

typedef struct {
    /* WARPED is SECOND at (x + u, y + v), by cubic Lagrange interpolation; edges repeat. */
    void (*warp)(const mx_tvl1_level *level);
    /* Fills the four fields of the brightness error, from FIRST, WARPED and the flow. It is zero on
     * the outermost pixels, and where the flow leaves the picture. */
    void (*linearise)(const mx_tvl1_level *level, float softening);
    /* Each iteration is a thresholding, a primal step and a dual step. Overwrites WARPED. */
    void (*iterate)(const mx_tvl1_level *level, mx_tvl1_steps steps, int iterations);
    /* 3 x 3, in place; edges repeat. Overwrites WARPED. */
    void (*median)(const mx_tvl1_level *level, mx_tvl1_field field);
} mx_tvl1_kernels;

MX_DECLARE_KERNELS(mx_tvl1_kernels);

#endif
