/* Affine maps between pictures. Pixel (i, j) covers i..i+1 by j..j+1, so its centre is at
 * (i + 0.5, j + 0.5). */
#ifndef MX_IMAGE_AFFINE_H
#define MX_IMAGE_AFFINE_H

#include "base/portable.h"
#include "microexpr.h"

#include <math.h>

/* Unlike hypotf, it gives the same bits with every C library. */
MX_PORTABLE float mx_length(mx_point vector) {
    return sqrtf(vector.x * vector.x + vector.y * vector.y);
}

MX_PORTABLE float mx_distance(mx_point from, mx_point to) {
    return mx_length((mx_point){to.x - from.x, to.y - from.y});
}

/* x' = xx x + xy y + x0;  y' = yx x + yy y + y0 */
typedef struct {
    float xx, xy, x0;
    float yx, yy, y0;
} mx_affine;

MX_PORTABLE mx_affine mx_affine_scaling(float x, float y) { return (mx_affine){x, 0, 0, 0, y, 0}; }

MX_PORTABLE mx_point mx_affine_apply(mx_affine map, mx_point point) {
    return (mx_point){map.xx * point.x + map.xy * point.y + map.x0,
                      map.yx * point.x + map.yy * point.y + map.y0};
}

/* The map that applies `first`, then `second`. */
MX_PORTABLE_API mx_affine mx_affine_then(mx_affine first, mx_affine second);
MX_PORTABLE_API mx_affine mx_affine_inverse(mx_affine map);
/* How many times longer a length becomes, as the root of the change in area. */
MX_PORTABLE_API float mx_affine_scale(mx_affine map);
/* The rotation, scaling and shift that take `from` closest to `to`, by least squares. */
MX_PORTABLE_API mx_affine mx_affine_fit_similarity(const mx_point *from, const mx_point *to,
                                                   int count);

#endif
