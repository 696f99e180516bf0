#ifndef MX_IMAGE_PYRAMID_KERNELS_H
#define MX_IMAGE_PYRAMID_KERNELS_H

#include "base/dispatch.h"
#include "image/plane.h"

/* Rows are filtered downward in bands, into scratch, and then across. A band is small enough for
 * the nearest cache, and tall enough that a row is not read while it is still being written. */
enum { MX_PYRAMID_BAND_FLOATS = 2048 };

static inline size_t mx_pyramid_scratch_floats(int fine_width) {
    return (size_t)fine_width + 2 * (size_t)MX_PYRAMID_BAND_FLOATS;
}

/* What an enlarged plane is added to, and the range that the sum is held to. */
typedef struct {
    const mx_plane *plane;
    float low, high;
} mx_pyramid_base;

typedef struct {
    void (*reduce)(const mx_plane *fine, float gain, const mx_plane *coarse, float *scratch);
    /* `base` may be NULL. */
    void (*expand)(const mx_plane *coarse, float gain, const mx_pyramid_base *base,
                   const mx_plane *fine, float *scratch);
} mx_pyramid_kernels;

MX_DECLARE_KERNELS(mx_pyramid_kernels);

#endif
