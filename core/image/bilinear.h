/* Bilinear sampling of a plane of at least 2 x 2, for `*_kernels.c` files only. Edges repeat. */
#ifndef MX_IMAGE_BILINEAR_H
#define MX_IMAGE_BILINEAR_H

#include "base/simd.h"
#include "image/plane.h"

/* Where one vector of points falls among a plane's pixels. */
typedef struct {
    int32_t offsets[MX_LANES];
    mx_vec across, down;
} places;

/* At (x, y) in pixel indices. */
static inline void locate(const mx_plane *in, mx_vec x, mx_vec y, places *found) {
    x = vec_clamp(x, vec_zero(), vec_splat((float)in->width - 1));
    y = vec_clamp(y, vec_zero(), vec_splat((float)in->height - 1));
    mx_vec column = vec_min(vec_floor(x), vec_splat((float)in->width - 2));
    mx_vec row = vec_min(vec_floor(y), vec_splat((float)in->height - 2));
    vec_store_offsets(found->offsets, column, row, in->stride);
    found->across = vec_sub(x, column);
    found->down = vec_sub(y, row);
}

static inline mx_vec interpolate(const mx_plane *from, const places *at) {
    mx_vec left, right;
    vec_gather_pairs(from->data, at->offsets, &left, &right);
    mx_vec top = vec_mix(left, right, at->across);
    vec_gather_pairs(from->data + from->stride, at->offsets, &left, &right);
    return vec_mix(top, vec_mix(left, right, at->across), at->down);
}

#endif
