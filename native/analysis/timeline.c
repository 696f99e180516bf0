#include "analysis/timeline.h"

#include "base/memory.h"

#include <math.h>

static void add_point(mx_lane *lane, double ms, float movement_px) {
    int last = lane->count - 1;
    if (last >= 0 && ms - lane->ms[last] < lane->spacing_ms) {
        lane->movement_px[last] = fmaxf(lane->movement_px[last], movement_px);
        return;
    }
    lane->ms[lane->count] = ms;
    lane->movement_px[lane->count++] = movement_px;
}

/* Leaves about half of the points. */
static void thin(mx_lane *lane) {
    lane->spacing_ms = 2 * (lane->ms[MX_LANE_POINTS - 1] - lane->ms[0]) / MX_LANE_POINTS;
    lane->count = 0;
    for (int point = 0; point < MX_LANE_POINTS; point++)
        add_point(lane, lane->ms[point], lane->movement_px[point]);
}

bool mx_timeline_add(mx_timeline *timeline, const mx_face *face, double ms, mx_error *error) {
    size_t id = (size_t)face->id;
    mx_lane *lanes = mx_grow(timeline->lanes, &timeline->capacity, id + 1, sizeof *lanes, error);
    if (!lanes) return false;
    timeline->lanes = lanes;
    if (id >= timeline->count) timeline->count = id + 1;
    if (lanes[id].count == MX_LANE_POINTS) thin(&lanes[id]);
    add_point(&lanes[id], ms, face->movement_px);
    return true;
}

void mx_timeline_free(mx_timeline *timeline) {
    mx_free(timeline->lanes);
    *timeline = (mx_timeline){0};
}
