/* Finds the apex and offset of an expression. */
#ifndef MX_MOTION_APEX_H
#define MX_MOTION_APEX_H

#include "motion/trace.h"

/* One expression's rise and fall, so far. */
typedef struct {
    mx_sample onset;
    int64_t apex; /* its sample's number */
    double apex_ms;
    mx_change change; /* from the onset to the apex */
    float share_left; /* of that change, at `offset` */
    bool relaxed;     /* the face has gone most of the way back */
    bool at_rest;     /* and has stopped, so `offset` is final */
    mx_moment offset;
} mx_arc;

/* A rise has paused once its apex is this old. */
#define MX_PAUSE_MS 110.0

/* Whether a sample shows more than the apex: clearly more, if the rise has paused. */
bool mx_arc_is_topped(const mx_arc *arc, const mx_sample *sample);
/* Takes sample `number` as the apex. */
void mx_arc_rise(mx_arc *arc, int64_t number, const mx_sample *sample);
/* Takes a sample that is past the apex. */
void mx_arc_fall(mx_arc *arc, const mx_sample *sample);

/* The arc from sample 0, which the trace still holds, through a given apex. */
mx_arc mx_arc_through(const mx_trace *trace, int64_t apex);

/* For one expression that starts at a trace's first sample: its apex is the sample that differs
 * most from that one. Start with all zeros. */
typedef struct {
    int64_t judged; /* samples so far */
    mx_arc arc;
} mx_apex_search;

/* Judges the samples that have settled; all of them once the trace has `ended`. */
void mx_apex_update(mx_apex_search *search, const mx_trace *trace, bool ended);

#endif
