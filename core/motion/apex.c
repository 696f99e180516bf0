#include "motion/apex.h"

/* Faces seldom return exactly. An expression is over once less than the first share of it is left,
 * and its offset is where it stops fading, or falls under the second. */
static const float RELAXED_SHARE = 0.35F;
static const float RESTING_SHARE = 0.08F;

static void judge(mx_apex_search *search, const mx_sample *sample) {
    mx_change change = mx_change_between(&search->onset, sample);
    if (search->apex == 0 || change.strength_px > search->change.strength_px) {
        search->apex = search->judged;
        search->change = change;
        search->relaxed = search->at_rest = false;
    }
    if (search->at_rest) return;
    float share = mx_change_share(&search->change, &search->onset, sample);
    if (search->relaxed && share >= search->share_left) {
        search->at_rest = true;
        return;
    }
    search->offset = sample->moment;
    search->share_left = share;
    search->relaxed = search->judged > search->apex && share < RELAXED_SHARE;
    search->at_rest = search->relaxed && share < RESTING_SHARE;
}

void mx_apex_update(mx_apex_search *search, const mx_trace *trace, bool ended) {
    for (; search->judged < trace->count; search->judged++) {
        if (search->judged == 0) {
            search->onset = *mx_trace_at(trace, 0);
            search->offset = search->onset.moment;
            continue;
        }
        if (!ended && !mx_trace_is_settled(trace, search->judged)) return;
        /* The last sample has neighbours on one side only, which would pull it back in time. */
        bool last = search->judged == trace->count - 1;
        mx_sample sample =
            last ? *mx_trace_at(trace, search->judged) : mx_trace_smooth(trace, search->judged);
        judge(search, &sample);
    }
}
