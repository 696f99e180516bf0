/* Finds the expressions in one face's trace as it grows.
 *
 * A spot opens when the face changes by more than its own restlessness explains. Its apex follows
 * the change while that grows, and it closes when the face has gone back. While it is open, its own
 * pattern is left out of the search, so holding or relaxing it starts nothing new. */
#ifndef MX_MOTION_SPOTTER_H
#define MX_MOTION_SPOTTER_H

#include "motion/apex.h"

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
    void *listener;
} mx_spot_listener;

/* A smoothed sample, and how far each region has wandered up to it. */
typedef struct {
    mx_sample sample;
    double path_px[MX_EYE_REGIONS];
    float restless_px[MX_EYE_REGIONS]; /* the change that its recent wandering would explain */
} mx_waypoint;

typedef struct {
    bool open;
    mx_arc arc;
    int64_t onset, offset;
    double onset_path_px[MX_EYE_REGIONS], offset_path_px[MX_EYE_REGIONS];
    bool held;
    bool homeward;                     /* it leads back to how the face was at rest */
    float restless_px[MX_EYE_REGIONS]; /* before the onset */
    int64_t resumed;                   /* where the rise went on after its last pause, or -1 */
    float paused_px;                   /* its size in that pause */
    int64_t judged_apex;
    float likelihood;
} mx_spot;

typedef struct {
    mx_spot_listener listener;
    float least_px;
    int64_t count;       /* of waypoints; they are numbered as the trace's samples are */
    int64_t earliest;    /* that may be an onset */
    mx_sample rest;      /* the face when it was last calm */
    double rest_from_ms; /* calm does not count before this */
    mx_waypoint waypoints[MX_TRACE_LENGTH];
    mx_spot spots[MX_MAX_SPOTS];
} mx_spotter;

/* For a trace that has just started. */
void mx_spotter_start(mx_spotter *spotter, float sensitivity, mx_spot_listener listener);
/* Takes the samples that have settled. Once the trace has `ended`, it takes all and closes every
 * spot. */
bool mx_spotter_update(mx_spotter *spotter, const mx_trace *trace, bool ended, mx_error *error);

#endif
