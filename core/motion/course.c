#include "motion/course.h"

#include <math.h>

/* A region's restlessness is the path that it covers in the second time, at its mean speed over the
 * first. More quiets speech and noise, and hides what happens during them. */
static const double RESTLESS_WINDOW_MS = 690;
static const double RESTLESS_MS = 135;

int64_t mx_course_reach_back(const mx_course *course, double span_ms) {
    int64_t latest = course->count - 1, number = latest > 0 ? latest - 1 : 0;
    double from_ms = mx_course_latest(course)->sample.moment.ms - span_ms;
    while (number > 0 && latest - number < MX_TRACE_LENGTH * 3 / 4 &&
           mx_course_at(course, number - 1)->sample.moment.ms >= from_ms)
        number--;
    return number;
}

float mx_restless_px(double path_px, double span_ms) {
    return (float)(path_px * RESTLESS_MS / span_ms);
}

void mx_course_add(mx_course *course, const mx_sample *smoothed) {
    int64_t number = course->count++;
    mx_waypoint *point = &course->waypoints[number % MX_TRACE_LENGTH];
    *point = (mx_waypoint){.sample = *smoothed};
    if (number == 0) return;
    const mx_waypoint *last = mx_course_at(course, number - 1);
    const mx_waypoint *old = mx_course_at(course, mx_course_reach_back(course, RESTLESS_WINDOW_MS));
    double span_ms = fmax(smoothed->moment.ms - old->sample.moment.ms, RESTLESS_WINDOW_MS / 2);
    mx_shifts step = mx_shifts_add(&smoothed->shifts, -1, &last->sample.shifts);
    for (int i = 0; i < MX_EYE_REGIONS; i++) {
        point->paths.px[i] = last->paths.px[i] + mx_length(step.of[i]);
        point->restless.px[i] = mx_restless_px(point->paths.px[i] - old->paths.px[i], span_ms);
    }
}

float mx_clear_strength(const mx_change *change, const mx_restlessness *restless) {
    float sum = 0;
    for (int i = 0; i < MX_EYE_REGIONS; i++) {
        float clear = fmaxf(mx_length(change->shifts.of[i]) - restless->px[i], 0);
        sum += clear * clear;
    }
    return sqrtf(sum / 2) - (change->size_px - change->strength_px);
}
