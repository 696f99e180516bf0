/* Finished events and unjudged stretches, queued until the caller takes them. */
#ifndef MX_PIPELINE_RESULTS_H
#define MX_PIPELINE_RESULTS_H

#include "pipeline/recognizer.h"

/* Half a millisecond over, as timestamps are rounded: 15 frames at 30 fps are within it. */
#define MX_LONGEST_MICRO_MS 500.5

typedef struct {
    uint8_t *items;
    size_t capacity, count, taken;
} mx_queue;

/* Start with all zeros. */
typedef struct {
    mx_queue events, stretches;
    mx_evidence *evidence; /* of the event last taken */
} mx_results;

/* Also leaves it empty and ready for use. */
void mx_results_free(mx_results *results);

/* Completes an event that has its face, moments and `truncated`, and queues it with a copy of
 * `evidence`, which may be NULL. */
bool mx_results_add_event(mx_results *results, mx_event event, const mx_recognition *recognition,
                          const mx_evidence *evidence, mx_error *error);
bool mx_results_add_unjudged(mx_results *results, mx_unjudged stretch, mx_error *error);
bool mx_results_next_event(mx_results *results, mx_event *event);
bool mx_results_next_unjudged(mx_results *results, mx_unjudged *stretch);

#endif
