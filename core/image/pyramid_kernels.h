#ifndef MX_IMAGE_PYRAMID_KERNELS_H
#define MX_IMAGE_PYRAMID_KERNELS_H

#include "base/dispatch.h"
#include "image/plane.h"

enum { MX_PYRAMID_SCRATCH_MARGIN = 6 * MX_MAX_LANES };

/* `scratch` holds a fine row and the margin. */
typedef struct {
    void (*reduce)(const mx_plane *fine, float gain, const mx_plane *coarse, float *scratch);
    void (*expand)(const mx_plane *coarse, float gain, const mx_plane *fine, float *scratch);
} mx_pyramid_kernels;

MX_DECLARE_KERNELS(mx_pyramid_kernels);

#endif
