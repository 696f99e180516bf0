#ifndef MX_MOTION_FARNEBACK_KERNELS_H
#define MX_MOTION_FARNEBACK_KERNELS_H

#include "base/dispatch.h"
#include "motion/farneback.h"

/* Around each pixel, the picture is taken as p'Ap + b'p + c, with p = (x, y). These are b and A,
 * each halved, so that the sum of two pictures' is their mean. */
enum { MX_B_X, MX_B_Y, MX_A_XX, MX_A_YY, MX_A_XY, MX_COEFFICIENTS };

/* Planes of one size and stride, with rows padded to whole vectors. */
typedef struct {
    mx_plane of[MX_COEFFICIENTS];
} mx_expansion;

/* Filters from the centre outwards: `mean` and `curve` are even, and `slope` is odd. */
typedef struct {
    int radius;
    float mean[MX_FARNEBACK_MAX_NEIGHBOURHOOD + 1];
    float slope[MX_FARNEBACK_MAX_NEIGHBOURHOOD + 1];
    float curve[MX_FARNEBACK_MAX_NEIGHBOURHOOD + 1];
} mx_expansion_taps;

/* An even filter, from the centre outwards. */
typedef struct {
    const float *weights;
    int radius;
} mx_taps;

/* Each row of `lines` has `margin` floats on either side, and is wider than any picture. */
typedef struct {
    mx_plane lines;
    int margin;
} mx_farneback_scratch;

typedef struct {
    const mx_expansion *first, *second;
    mx_flow flow; /* with the expansions' size and stride */
    int window_radius;
    int rim_px; /* polynomials this near an edge saw past it, and count for less */
} mx_farneback_step;

/* The rows of scratch that a step needs. No other kernel needs more. */
static inline int mx_farneback_lines(int window_radius) {
    return MX_COEFFICIENTS * (2 * window_radius + 1 + 3);
}

typedef struct {
    /* Blurs, with edges mirrored, and resamples to the height of `to`, which has the width of
     * `from` and padded rows. The radius is less than either side, and at most the margin. */
    void (*blur_rows)(const mx_plane *from, mx_taps taps, const mx_plane *to,
                      const mx_farneback_scratch *scratch);
    /* Bilinear, times `gain`; edges repeat. `to` has padded rows. */
    void (*resize)(const mx_plane *from, float gain, const mx_plane *to);
    /* `picture` has padded rows; edges repeat. */
    void (*expand)(const mx_plane *picture, const mx_expansion_taps *taps,
                   const mx_expansion *expansion, const mx_farneback_scratch *scratch);
    /* One iteration, in place: equations 7 to 13 of the paper, with a flat window. */
    void (*step)(const mx_farneback_step *step, const mx_farneback_scratch *scratch);
} mx_farneback_kernels;

MX_DECLARE_KERNELS(mx_farneback_kernels);

#endif
