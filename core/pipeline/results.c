#include "pipeline/results.h"

#include "base/memory.h"

#include <string.h>

typedef struct {
    mx_event event;
    mx_evidence *evidence;
} queued_event;

const char *mx_kind_name(mx_kind kind) {
    if (kind == MX_KIND_MICRO) return "micro";
    return kind == MX_KIND_MACRO ? "macro" : NULL;
}

const char *mx_reason_words(mx_reason reason) {
    static const char *const WORDS[] = {[MX_REASON_NOT_VISIBLE] = "not visible",
                                        [MX_REASON_TOO_SMALL] = "too small",
                                        [MX_REASON_TURNED_AWAY] = "turned away",
                                        [MX_REASON_TOO_MANY] = "more than 8 faces"};
    return (unsigned)reason < MX_COUNT(WORDS) ? WORDS[reason] : NULL;
}

static bool enqueue(mx_queue *queue, const void *item, size_t size, mx_error *error) {
    uint8_t *items = mx_grow(queue->items, &queue->capacity, queue->count + 1, size, error);
    if (!items) return false;
    queue->items = items;
    memcpy(items + queue->count++ * size, item, size);
    return true;
}

static bool dequeue(mx_queue *queue, void *item, size_t size) {
    if (queue->count == 0) return false;
    memcpy(item, queue->items + queue->taken++ * size, size);
    if (queue->taken == queue->count) queue->taken = queue->count = 0;
    return true;
}

void mx_results_free(mx_results *results) {
    queued_event left;
    while (dequeue(&results->events, &left, sizeof left)) mx_free(left.evidence);
    mx_free(results->evidence);
    mx_free(results->events.items);
    mx_free(results->stretches.items);
    *results = (mx_results){0};
}

bool mx_results_add_event(mx_results *results, mx_event event, const mx_recognition *recognition,
                          const mx_evidence *evidence, mx_error *error) {
    event.kind = event.truncated ? MX_KIND_UNKNOWN : MX_KIND_MICRO;
    if (event.offset.ms - event.onset.ms > MX_LONGEST_MICRO_MS) event.kind = MX_KIND_MACRO;
    event.label = recognition->label;
    event.uncertain = recognition->uncertain;
    memcpy(event.probabilities, recognition->probabilities, sizeof event.probabilities);
    memcpy(event.action_units, recognition->action_units, sizeof event.action_units);

    queued_event queued = {.event = event};
    if (evidence) {
        queued.evidence = mx_allocate(1, sizeof *evidence, error);
        if (!queued.evidence) return false;
        *queued.evidence = *evidence;
        memcpy(queued.evidence->attention, recognition->attention, sizeof evidence->attention);
        memcpy(queued.evidence->features, recognition->features, sizeof evidence->features);
    }
    if (enqueue(&results->events, &queued, sizeof queued, error)) return true;
    mx_free(queued.evidence);
    return false;
}

bool mx_results_add_unjudged(mx_results *results, mx_unjudged stretch, mx_error *error) {
    return enqueue(&results->stretches, &stretch, sizeof stretch, error);
}

bool mx_results_next_event(mx_results *results, mx_event *event) {
    queued_event queued;
    if (!dequeue(&results->events, &queued, sizeof queued)) return false;
    mx_free(results->evidence);
    results->evidence = queued.evidence;
    *event = queued.event;
    return true;
}

bool mx_results_next_unjudged(mx_results *results, mx_unjudged *stretch) {
    return dequeue(&results->stretches, stretch, sizeof *stretch);
}
