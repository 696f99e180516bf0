/* Finds the expressions in one face's trace as it grows.
 *
 * A spot opens when the face changes by more than its own restlessness explains. Its apex follows
 * the change while that grows, and it closes when the face has gone back. While it is open, its own
 * pattern is left out of the search, so holding or relaxing it starts nothing new. */
#ifndef MX_MOTION_SPOTTER_H
#define MX_MOTION_SPOTTER_H

#include "motion/spot.h"

/* Open at once: a held expression, a brief one on top of it, and one being confirmed. */
enum { MX_MAX_SPOTS = 4 };

/* `place` tells a spotter's open spots apart. Samples that are named are still in the trace. */
typedef struct {
    /* The spot has this onset, in place of any earlier one. */
    void (*began)(void *listener, int place, int64_t onset);
    /* How likely it is that the change from the onset to this apex is an expression at all. */
    float (*judge)(void *listener, int place, int64_t apex);
    /* The spot is an expression, with the onset and apex last named. */
    bool (*found)(void *listener, int place, mx_moment offset, bool truncated, mx_error *error);
    /* The face changed in this time, but was not in plain view for all of it. */
    bool (*covered)(void *listener, double from_ms, double to_ms, mx_error *error);
    void *listener;
} mx_spot_listener;

typedef struct {
    mx_spot_listener listener;
    float least_px;
    int64_t earliest;    /* that may be an onset */
    mx_sample rest;      /* the face when it was last calm */
    double rest_from_ms; /* calm does not count before this */
    double in_view_ms;   /* before this, the face may have been partly hidden */
    /* What the face still showed when its last trace broke, and when. */
    mx_shifts carried;
    double broke_ms;
    bool carries;
    mx_course course;
    mx_spot spots[MX_MAX_SPOTS];
} mx_spotter;

/* For a trace that has just started. If it is the `same_face` as the last one, an expression that
 * was held when that broke off may relax without counting as a new one. */
void mx_spotter_start(mx_spotter *spotter, float sensitivity, bool same_face,
                      mx_spot_listener listener);
/* Takes the samples that have settled. */
bool mx_spotter_update(mx_spotter *spotter, const mx_trace *trace, mx_error *error);
/* Takes the rest, and closes every spot. `broken` says that the face was lost, while the stream
 * goes on. */
bool mx_spotter_finish(mx_spotter *spotter, const mx_trace *trace, bool broken, mx_error *error);

#endif
