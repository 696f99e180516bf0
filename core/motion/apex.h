/* Finds the apex and offset of one expression that starts at a trace's first sample. */
#ifndef MX_MOTION_APEX_H
#define MX_MOTION_APEX_H

#include "motion/trace.h"

/* Start with all zeros. */
typedef struct {
    int64_t judged; /* samples so far */
    int64_t apex;   /* the number of the sample that differs most from the first */
    mx_sample onset;
    mx_change change; /* from the onset to the apex */
    bool relaxed;     /* the face has gone most of the way back since */
    bool at_rest;     /* and has stopped */
    float share_left;
    mx_moment offset;
} mx_apex_search;

/* Judges the samples that have settled; all of them once the trace has `ended`. */
void mx_apex_update(mx_apex_search *search, const mx_trace *trace, bool ended);

#endif
