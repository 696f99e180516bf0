#ifndef MX_IMAGE_IMAGE_KERNELS_H
#define MX_IMAGE_IMAGE_KERNELS_H

#include "base/dispatch.h"
#include "image/affine.h"
#include "image/plane.h"

typedef struct {
    const uint8_t *first;
    int stride; /* bytes */
    int rows;
} mx_byte_rows;

/* out[c] = mix[c][0] in[0] + mix[c][1] in[1] + mix[c][2] in[2] + mix[c][3], held to 0..255. */
typedef struct {
    float mix[3][4];
} mx_colour_map;

typedef struct {
    /* Adds up the first `count` bytes of each row, column by column. */
    void (*sum_columns)(mx_byte_rows bytes, int count, float *sums);
    /* out[i] is the sum of values[(i * factor + k) * step] for k below factor, times `gain`, plus
     * `offset`. */
    void (*sum_runs)(const float *values, int step, int factor, int count, float gain, float offset,
                     float *out);
    /* Each pixel of `to` is the mean of a square of `from`, whose sides are a whole multiple of its
     * own. `scratch` holds a row of `from`. */
    void (*shrink)(const mx_plane *from, const mx_plane *to, float *scratch);
    /* In place: gain * (plane + bias) / (divisor + bias). */
    void (*divide)(const mx_plane *plane, const mx_plane *divisor, float bias, float gain);
    /* Filters in place with (side, 1 - 2 side, side) along both axes; edges repeat. `scratch` holds
     * two rows. */
    void (*blur)(const mx_plane *plane, float side, float *scratch);
    /* Bilinear; edges repeat. `from` is at least 2 x 2. */
    void (*warp)(const mx_plane *from, mx_affine out_to_from, const mx_plane *out);
    /* Adds to the flow `so_far` (u, then v) the flow `next` at the place that it leads to. */
    void (*chain)(const mx_plane *so_far, const mx_plane *next);
    /* In place, on three planes. */
    void (*map_colours)(const mx_plane *planes, const mx_colour_map *map);
} mx_image_kernels;

MX_DECLARE_KERNELS(mx_image_kernels);

#endif
