/* How much each face moved, over an input of any length, in a fixed number of points. */
#ifndef MX_ANALYSIS_TIMELINE_H
#define MX_ANALYSIS_TIMELINE_H

#include "base/error.h"

enum { MX_LANE_POINTS = 1024 }; /* about one for each pixel of a plot */

/* A point holds the greatest movement from its time until the next point's. */
typedef struct {
    int count;
    double spacing_ms; /* the least between two points; it grows whenever they run out */
    double ms[MX_LANE_POINTS];
    float movement_px[MX_LANE_POINTS];
} mx_lane;

/* All zeros is empty. */
typedef struct {
    mx_lane *lanes; /* by face id */
    size_t count, capacity;
} mx_timeline;

bool mx_timeline_add(mx_timeline *timeline, const mx_face *face, double ms, mx_error *error);
void mx_timeline_free(mx_timeline *timeline);

#endif
