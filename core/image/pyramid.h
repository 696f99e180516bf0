/* The Gaussian pyramid of Burt and Adelson (1983), with the filter (1 4 6 4 1) / 16. Pixel i of a
 * level lies on pixel 2 i of the level below. Edges repeat. */
#ifndef MX_IMAGE_PYRAMID_H
#define MX_IMAGE_PYRAMID_H

#include "image/pyramid_kernels.h"

/* Enough to take the largest frame down to a few pixels. */
enum { MX_MAX_PYRAMID_LEVELS = 12 };

/* Moves planes from one level to the next. Its user holds the planes. */
typedef struct {
    const mx_pyramid_kernels *kernels;
    float *scratch;
} mx_pyramid;

/* A width or height on `level`, where level 0 is the picture itself. */
static inline int mx_pyramid_side(int side, int level) { return ((side - 1) >> level) + 1; }
/* How many levels keep both sides at `min_side` or more; at least 1. */
int mx_pyramid_levels(int width, int height, int min_side);

/* For planes up to `width` wide. */
bool mx_pyramid_allocate(mx_pyramid *pyramid, int width, mx_simd simd, mx_error *error);
void mx_pyramid_free(mx_pyramid *pyramid);

/* Both multiply their result by `gain`. */
void mx_pyramid_reduce(const mx_pyramid *pyramid, const mx_plane *fine, float gain,
                       const mx_plane *coarse);
void mx_pyramid_expand(const mx_pyramid *pyramid, const mx_plane *coarse, float gain,
                       const mx_plane *fine);
/* The same, added to a base, whose plane may be `fine` itself. */
void mx_pyramid_expand_onto(const mx_pyramid *pyramid, const mx_plane *coarse, float gain,
                            mx_pyramid_base base, const mx_plane *fine);

#endif
