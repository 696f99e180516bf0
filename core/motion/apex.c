#include "motion/apex.h"

/* Faces seldom return exactly. An expression is over once less than the first share of it is left,
 * and its offset is where it stops fading, or falls under the second. */
static const float RELAXED_SHARE = 0.45F;
static const float RESTING_SHARE = 0.12F;

/* The apex of a held expression is where it first peaks, not where it happens to waver highest. */
static const float PAUSED_GROWTH = 1.15F;

bool mx_arc_is_topped(const mx_arc *arc, const mx_sample *sample) {
    bool paused = sample->moment.ms - arc->apex_ms > MX_PAUSE_MS;
    float to_beat =
        arc->change.strength_px * (paused && arc->change.strength_px > 0 ? PAUSED_GROWTH : 1);
    return mx_change_between(&arc->onset, sample).strength_px > to_beat;
}

void mx_arc_rise(mx_arc *arc, int64_t number, const mx_sample *sample) {
    *arc = (mx_arc){.onset = arc->onset,
                    .apex = number,
                    .apex_ms = sample->moment.ms,
                    .change = mx_change_between(&arc->onset, sample),
                    .share_left = 1,
                    .offset = sample->moment};
}

void mx_arc_fall(mx_arc *arc, const mx_sample *sample) {
    if (arc->at_rest) return;
    float share = mx_change_share(&arc->change, &arc->onset, sample);
    if (arc->relaxed && share >= arc->share_left) {
        arc->at_rest = true;
        return;
    }
    arc->offset = sample->moment;
    arc->share_left = share;
    arc->relaxed = share < RELAXED_SHARE;
    arc->at_rest = share < RESTING_SHARE;
}

mx_arc mx_arc_through(const mx_trace *trace, int64_t apex) {
    mx_arc arc = {.onset = mx_trace_smooth(trace, 0)};
    mx_sample sample = mx_trace_smooth(trace, apex);
    mx_arc_rise(&arc, apex, &sample);
    for (int64_t number = apex + 1; number < trace->count; number++) {
        sample = mx_trace_smooth(trace, number);
        mx_arc_fall(&arc, &sample);
    }
    return arc;
}

void mx_apex_update(mx_apex_search *search, const mx_trace *trace, bool ended) {
    mx_arc *arc = &search->arc;
    for (; search->judged < trace->count; search->judged++) {
        int64_t number = search->judged;
        if (number > 0 && !ended && !mx_trace_is_settled(trace, number)) return;
        mx_sample sample = mx_trace_smooth(trace, number);
        if (number == 0) arc->onset = sample;
        if (number <= 1 || mx_arc_is_topped(arc, &sample))
            mx_arc_rise(arc, number, &sample);
        else
            mx_arc_fall(arc, &sample);
    }
}
