/* The field's measures of a spotter (the Micro-Expression Grand Challenge's rule): a found event is
 * a hit if its frames and a true event's have an intersection over union of a half or more. */
#ifndef MX_LEARN_SPOTTING_H
#define MX_LEARN_SPOTTING_H

#include "base/error.h"
#include "learn/metrics.h"

enum { MX_UNMATCHED = -1, MX_NO_LABEL = -1 };

/* A true event, or a found one. */
typedef struct {
    int64_t onset, offset; /* frames; both belong to it */
    bool macro;
    int label;     /* a class, or MX_NO_LABEL */
    bool optional; /* a true movement that it is no fault to find or to miss */
    int match;     /* the index of its partner in the other list, or MX_UNMATCHED */
} mx_span;

typedef struct {
    mx_span *spans;
    int count;
} mx_spans;

/* Start with all zeros, and add every recording. */
typedef struct {
    mx_detections micro, macro; /* here a hit must also be of the true event's kind */
    mx_detections all;
    int excused;                    /* found events that matched optional ones */
    int labelled, rightly_labelled; /* of the hits whose true event has a label */
    double duration_ms;
} mx_spotting_tally;

/* Intersection over union. */
double mx_span_overlap(const mx_span *first, const mx_span *second);

/* Pairs one recording's events one to one, the best overlap first, and sets every `match`. The
 * found events must be in the order of their onsets. */
bool mx_spotting_match(mx_spans truths, mx_spans found, mx_error *error);
void mx_spotting_add(mx_spotting_tally *tally, mx_spans truths, mx_spans found, double duration_ms);

/* Each is 0 where its denominator is. */
double mx_false_events_per_minute(const mx_spotting_tally *tally);
double mx_label_accuracy(const mx_spotting_tally *tally);

#endif
