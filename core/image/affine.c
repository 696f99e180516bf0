#include "image/affine.h"

#include <math.h>

MX_PORTABLE_API mx_affine mx_affine_then(mx_affine first, mx_affine second) {
    mx_point origin = mx_affine_apply(second, (mx_point){first.x0, first.y0});
    return (mx_affine){
        .xx = second.xx * first.xx + second.xy * first.yx,
        .xy = second.xx * first.xy + second.xy * first.yy,
        .x0 = origin.x,
        .yx = second.yx * first.xx + second.yy * first.yx,
        .yy = second.yx * first.xy + second.yy * first.yy,
        .y0 = origin.y,
    };
}

MX_PORTABLE float determinant(mx_affine map) { return map.xx * map.yy - map.xy * map.yx; }

MX_PORTABLE_API mx_affine mx_affine_inverse(mx_affine map) {
    float scale = 1 / determinant(map);
    mx_affine inverse = {
        .xx = map.yy * scale, .xy = -map.xy * scale, .yx = -map.yx * scale, .yy = map.xx * scale};
    mx_point origin = mx_affine_apply(inverse, (mx_point){-map.x0, -map.y0});
    inverse.x0 = origin.x;
    inverse.y0 = origin.y;
    return inverse;
}

MX_PORTABLE_API float mx_affine_scale(mx_affine map) { return sqrtf(fabsf(determinant(map))); }

MX_PORTABLE mx_point centroid(const mx_point *points, int count) {
    mx_point sum = {0};
    for (int i = 0; i < count; i++) sum = (mx_point){sum.x + points[i].x, sum.y + points[i].y};
    return (mx_point){sum.x / (float)count, sum.y / (float)count};
}

/* As complex numbers about their centroids, to = (a + ib) from. */
MX_PORTABLE_API mx_affine mx_affine_fit_similarity(const mx_point *from, const mx_point *to,
                                                   int count) {
    mx_point from_centre = centroid(from, count);
    mx_point to_centre = centroid(to, count);
    float a = 0, b = 0, norm = 0;
    for (int i = 0; i < count; i++) {
        mx_point p = {from[i].x - from_centre.x, from[i].y - from_centre.y};
        mx_point q = {to[i].x - to_centre.x, to[i].y - to_centre.y};
        a += p.x * q.x + p.y * q.y;
        b += p.x * q.y - p.y * q.x;
        norm += p.x * p.x + p.y * p.y;
    }
    mx_affine map = {.xx = a / norm, .xy = -b / norm, .yx = b / norm, .yy = a / norm};
    mx_point turned = mx_affine_apply(map, from_centre);
    map.x0 = to_centre.x - turned.x;
    map.y0 = to_centre.y - turned.y;
    return map;
}
