#define MX_UNFUSED
#include "image/lbp_kernels.h"

#include "base/simd.h"

#include <math.h>

typedef struct {
    const float *centre;
    mx_vec brightness;
    int count;
} pixels;

/* Differences are interpolated, not brightness, so that a flat area ties exactly. */
static inline mx_vec excess(pixels at, ptrdiff_t offset) {
    return vec_sub(vec_load_some(at.centre + offset, at.count), at.brightness);
}

/* A diagonal neighbour lies `whole` pixels and `share` of the next along both axes. */
typedef struct {
    int whole;
    float share;
} diagonal;

static inline mx_vec excess_between(pixels at, diagonal reach, ptrdiff_t across, ptrdiff_t down) {
    ptrdiff_t near = reach.whole * (across + down);
    float rest = 1 - reach.share;
    mx_vec sides = vec_add(excess(at, near + across), excess(at, near + down));
    mx_vec corners =
        vec_fma(excess(at, near), vec_splat(rest * rest),
                vec_mul(excess(at, near + across + down), vec_splat(reach.share * reach.share)));
    return vec_fma(sides, vec_splat(rest * reach.share), corners);
}

static inline mx_vec code_of(pixels at, int radius, diagonal reach, ptrdiff_t stride) {
    const mx_vec excesses[] = {excess(at, radius),           excess_between(at, reach, 1, -stride),
                               excess(at, -radius * stride), excess_between(at, reach, -1, -stride),
                               excess(at, -radius),          excess_between(at, reach, -1, stride),
                               excess(at, radius * stride),  excess_between(at, reach, 1, stride)};
    mx_vec code = vec_zero();
    for (int i = 0; i < 8; i++)
        code = vec_add(code, vec_select(vec_less(excesses[i], vec_zero()), vec_zero(),
                                        vec_splat((float)(1 << i))));
    return code;
}

static void find_codes(const mx_plane *picture, int radius, const mx_plane *codes) {
    /* scikit-image rounds a neighbour's place to five decimals. */
    double along = round(radius * sqrt(0.5) * 1e5) / 1e5;
    diagonal reach = {(int)along, (float)(along - floor(along))};
    /* A row's last vector overlaps the one before it, which is faster than a partial one. */
    const int width = codes->width, last = width > MX_LANES ? width - MX_LANES : 0;
    for (int y = 0; y < codes->height; y++) {
        for (int next = 0; next < width; next += MX_LANES) {
            int x = next < last ? next : last;
            const float *centre = mx_plane_row(picture, y + radius) + radius + x;
            pixels at = {centre, vec_load_some(centre, width), width};
            vec_store_some(mx_plane_row(codes, y) + x, code_of(at, radius, reach, picture->stride),
                           width);
        }
    }
}

const mx_lbp_kernels MX_KERNELS(mx_lbp_kernels) = {.codes = find_codes};
