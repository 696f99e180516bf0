/* Finds an apex by D&C-RoIs (Liong et al. 2015, as Uzun et al. use it): LBP histograms of the
 * brows, the eyes and the mouth are compared with those of the face at rest, and the region that
 * changes most is searched by halving. docs/methods.md lists the departures. */
#ifndef MX_MOTION_DC_ROIS_H
#define MX_MOTION_DC_ROIS_H

#include "image/plane.h"
#include "motion/trace.h"

/* One expression, which starts at sample 0. */
typedef struct {
    const mx_trace *trace; /* of 2 to MX_TRACE_LENGTH samples */
    bool ends_at_rest;
    /* A sample's grey crop, lined up with the first one's. The search spoils it. */
    const mx_plane *(*grey)(void *context, int number);
    void *context;
} mx_dc_rois_clip;

typedef struct mx_dc_rois mx_dc_rois;

bool mx_dc_rois_open(mx_simd simd, mx_dc_rois **search, mx_error *error);
void mx_dc_rois_close(mx_dc_rois *search);
/* The number of the apex's sample; never 0. */
int mx_dc_rois_find(mx_dc_rois *search, const mx_dc_rois_clip *clip);

#endif
