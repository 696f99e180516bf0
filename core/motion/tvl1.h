/* TV-L1 optical flow (Zach, Pock and Bischof 2007, as Sanchez, Meinhardt-Llopis and Facciolo 2013
 * give it). docs/methods.md lists the departures. */
#ifndef MX_MOTION_TVL1_H
#define MX_MOTION_TVL1_H

#include "motion/flow.h"

typedef struct {
    int width, height;
    int levels;        /* of the pyramid, at most; each one doubles the reach */
    int warps;         /* on each level but the finest */
    int finest_warps;  /* 0 enlarges the half-size flow instead, at a quarter of the cost */
    int iterations;    /* on each level, shared among its warps */
    float data_weight; /* lambda: more follows the images closer, and their noise too */
    float coupling;    /* theta: more converges sooner, and rounds the flow's edges */
    float smoothing;   /* the side taps of a three-tap blur of both images, from 0 to 1/3 */
    float noise; /* brightness errors below this count by their square (Huber); 0 is pure L1 */
    float coarse_boost; /* each coarser level, being less noisy, adds this share of both weights */
    float shading;      /* the share of broad shading to take out of both images, from 0 to 1 */
    bool median;        /* filter the flow after each warp, against outliers */
    mx_simd simd;
} mx_tvl1_settings;

typedef struct mx_tvl1 mx_tvl1;

mx_tvl1_settings mx_default_tvl1_settings(int width, int height);
/* Cheaper, to follow a face through many frames, each started from the flow of the one before. */
mx_tvl1_settings mx_tracking_tvl1_settings(int width, int height);

bool mx_tvl1_open(const mx_tvl1_settings *settings, mx_tvl1 **tvl1, mx_error *error);
void mx_tvl1_close(mx_tvl1 *tvl1);

/* Every plane below has the size of the settings, and any stride. */

/* Keeps a pyramid of the image that flow starts from, for any number of calls to solve. */
void mx_tvl1_set_first(mx_tvl1 *tvl1, const mx_plane *first);
/* `start` is a guess, or NULL for no motion; it may be `flow` itself. */
void mx_tvl1_solve(mx_tvl1 *tvl1, const mx_plane *second, const mx_flow *start,
                   const mx_flow *flow);

#endif
