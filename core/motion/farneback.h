/* Optical flow by polynomial expansion (Farneback 2003). The settings mean what they mean to
 * OpenCV's calcOpticalFlowFarneback. docs/methods.md lists the departures. */
#ifndef MX_MOTION_FARNEBACK_H
#define MX_MOTION_FARNEBACK_H

#include "motion/flow.h"

#define MX_FARNEBACK_MIN_SCALE 0.1
#define MX_FARNEBACK_MAX_SCALE 0.9
#define MX_FARNEBACK_MIN_SIGMA 0.3
#define MX_FARNEBACK_MAX_SIGMA 10.0
enum {
    MX_FARNEBACK_MAX_LEVELS = 15,
    MX_FARNEBACK_MIN_WINDOW = 3,
    MX_FARNEBACK_MAX_WINDOW = 255,
    MX_FARNEBACK_MAX_ITERATIONS = 100,
    MX_FARNEBACK_MAX_NEIGHBOURHOOD = 15,
};

typedef struct {
    float scale;       /* pyr_scale: each level's size, as a share of the one below */
    int levels;        /* above the picture itself, at most */
    int window;        /* winsize: the side of the square that shares one movement; made odd */
    int iterations;    /* on each level */
    int neighbourhood; /* poly_n: how far to each side a pixel's polynomial is fitted */
    float sigma;       /* poly_sigma: of the Gaussian that weighs that fit */
} mx_farneback_settings;

typedef struct mx_farneback mx_farneback;

mx_farneback_settings mx_default_farneback_settings(void);
bool mx_farneback_open(const mx_farneback_settings *settings, mx_size size, mx_simd simd,
                       mx_farneback **farneback, mx_error *error);
void mx_farneback_close(mx_farneback *farneback);

/* Every plane below has that size, and any stride. */

/* Keeps the polynomials of the image that flow starts from, for any number of calls to solve. */
void mx_farneback_set_first(mx_farneback *farneback, const mx_plane *first);
void mx_farneback_solve(mx_farneback *farneback, const mx_plane *second, const mx_flow *flow);

#endif
