/* One channel of an image, or of a flow field, in floats. Brightness runs from 0 to 255. */
#ifndef MX_IMAGE_PLANE_H
#define MX_IMAGE_PLANE_H

#include "base/error.h"
#include "base/scalar.h"
#include "base/team.h"

#include <math.h>

/* The shares of the three colours in brightness, by ITU-R BT.601. */
#define MX_LUMA_RED 0.299F
#define MX_LUMA_GREEN 0.587F
#define MX_LUMA_BLUE 0.114F

typedef struct {
    float *data;
    int width, height;
    int stride; /* floats from one row to the next */
} mx_plane;

/* Zeroed, with rows padded to whole vectors. */
bool mx_plane_allocate(mx_plane *plane, int width, int height, mx_error *error);
void mx_plane_free(mx_plane *plane);
/* Both have the same size. */
void mx_plane_copy(const mx_plane *from, const mx_plane *to);

/* From width x height bytes with no padding. */
void mx_plane_from_bytes(const mx_plane *plane, const uint8_t *bytes);

/* A view of rows that follow each other with no padding. */
MX_PORTABLE mx_plane mx_plane_over(float *data, int width, int height) {
    return (mx_plane){.data = data, .width = width, .height = height, .stride = width};
}

MX_PORTABLE mx_plane mx_crop_plane(float *data) {
    return mx_plane_over(data, MX_CROP_SIDE, MX_CROP_SIDE);
}

MX_PORTABLE float *mx_plane_row(const mx_plane *plane, int y) {
    return plane->data + (ptrdiff_t)y * plane->stride;
}

/* To width x height bytes with no padding; values are rounded and held to 0..255. */
MX_PORTABLE void mx_plane_to_bytes(const mx_plane *plane, uint8_t *bytes) {
    const mx_plane from = *plane;
    MX_TOGETHER_2D(y, x, from.height, from.width) {
        bytes[(ptrdiff_t)y * from.width + x] =
            (uint8_t)mx_clamp_int((int)(mx_plane_row(&from, y)[x] + 0.5F), 0, 255);
    }
}

typedef struct {
    float low, high;
} mx_range;

/* The least and the greatest value. */
MX_PORTABLE mx_range mx_plane_range(const mx_plane *plane) {
    mx_range range = {INFINITY, -INFINITY};
    MX_TOGETHER_2D(y, x, plane->height, plane->width) {
        const float value = mx_plane_row(plane, y)[x];
        range.low = value < range.low ? value : range.low;
        range.high = value > range.high ? value : range.high;
    }
    range.low = mx_team_least(range.low);
    range.high = mx_team_greatest(range.high);
    return range;
}

#endif
