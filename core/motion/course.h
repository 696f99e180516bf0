/* A face's smoothed course, and how restless each of its regions has been. Restlessness is what
 * tells speech and noise from an expression. */
#ifndef MX_MOTION_COURSE_H
#define MX_MOTION_COURSE_H

#include "motion/trace.h"

/* How far each region has wandered since the course began, there and back alike. */
typedef struct {
    double px[MX_EYE_REGIONS];
} mx_paths;

/* For each region, the change that its wandering would explain. */
typedef struct {
    float px[MX_EYE_REGIONS];
} mx_restlessness;

typedef struct {
    mx_sample sample;
    mx_paths paths;
    mx_restlessness restless; /* just before it */
} mx_waypoint;

/* Waypoints are numbered as the trace's samples are. */
typedef struct {
    mx_waypoint waypoints[MX_TRACE_LENGTH];
    int64_t count;
} mx_course;

static inline const mx_waypoint *mx_course_at(const mx_course *course, int64_t number) {
    return &course->waypoints[number % MX_TRACE_LENGTH];
}
static inline const mx_waypoint *mx_course_latest(const mx_course *course) {
    return mx_course_at(course, course->count - 1);
}

void mx_course_add(mx_course *course, const mx_sample *smoothed);
/* The earliest waypoint within `span_ms` of the latest, but at least the one before it. The trace
 * runs a little ahead, so the oldest few are never offered. */
int64_t mx_course_reach_back(const mx_course *course, double span_ms);

/* Of a region that covered `path_px` in `span_ms`. */
float mx_restless_px(double path_px, double span_ms);
/* The strength of what is left when each region's shift is shortened by its restlessness. */
float mx_clear_strength(const mx_change *change, const mx_restlessness *restless);

#endif
