#include "learn/spotting.h"

#include "base/memory.h"

#include <stdlib.h>

static const double LEAST_OVERLAP = 0.5;

typedef struct {
    int truth, found;
    bool optional;
    double overlap;
} pair;

typedef struct {
    pair *pairs;
    size_t count, capacity;
} pair_list;

static int64_t length(const mx_span *span) { return span->offset - span->onset + 1; }

double mx_span_overlap(const mx_span *first, const mx_span *second) {
    mx_span both = {.onset = first->onset > second->onset ? first->onset : second->onset,
                    .offset = first->offset < second->offset ? first->offset : second->offset};
    int64_t shared = length(&both);
    return shared > 0 ? (double)shared / (double)(length(first) + length(second) - shared) : 0;
}

static int first_starting_from(mx_spans found, int64_t frame) {
    int low = 0, high = found.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (found.spans[middle].onset < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool add_pairs(pair_list *list, const mx_span *truth, int truth_index, mx_spans found,
                      mx_error *error) {
    /* One that starts earlier than this is more than half outside the truth. */
    int index = first_starting_from(found, truth->onset - length(truth));
    for (; index < found.count && found.spans[index].onset <= truth->offset; index++) {
        double overlap = mx_span_overlap(truth, &found.spans[index]);
        if (overlap < LEAST_OVERLAP) continue;
        pair *pairs = mx_grow(list->pairs, &list->capacity, list->count + 1, sizeof *pairs, error);
        if (!pairs) return false;
        list->pairs = pairs;
        pairs[list->count++] = (pair){truth_index, index, truth->optional, overlap};
    }
    return true;
}

/* Optional truths come last, so that none takes a hit from a real one. */
static int compare_pairs(const void *left, const void *right) {
    const pair *first = left, *second = right;
    if (first->optional != second->optional) return first->optional ? 1 : -1;
    if (first->overlap != second->overlap) return first->overlap > second->overlap ? -1 : 1;
    return first->truth != second->truth ? first->truth - second->truth
                                         : first->found - second->found;
}

bool mx_spotting_match(mx_spans truths, mx_spans found, mx_error *error) {
    pair_list list = {0};
    bool ok = true;
    for (int index = 0; index < found.count; index++) found.spans[index].match = MX_UNMATCHED;
    for (int index = 0; ok && index < truths.count; index++) {
        truths.spans[index].match = MX_UNMATCHED;
        ok = add_pairs(&list, &truths.spans[index], index, found, error);
    }
    if (list.pairs) qsort(list.pairs, list.count, sizeof(pair), compare_pairs);
    for (size_t index = 0; list.pairs && index < list.count; index++) {
        pair best = list.pairs[index];
        mx_span *truth = &truths.spans[best.truth], *event = &found.spans[best.found];
        if (truth->match != MX_UNMATCHED || event->match != MX_UNMATCHED) continue;
        truth->match = best.found;
        event->match = best.truth;
    }
    mx_free(list.pairs);
    return ok;
}

/* Either may be NULL. */
static void count(mx_spotting_tally *tally, const mx_span *truth, const mx_span *found) {
    if (truth && truth->optional) {
        tally->excused += found != NULL;
        return;
    }
    mx_detections_add(&tally->all, truth != NULL, found != NULL);
    mx_detections_add(&tally->micro, truth && !truth->macro, found && !found->macro);
    mx_detections_add(&tally->macro, truth && truth->macro, found && found->macro);
    if (!truth || !found || truth->label == MX_NO_LABEL) return;
    tally->labelled++;
    tally->rightly_labelled += truth->label == found->label;
}

void mx_spotting_add(mx_spotting_tally *tally, mx_spans truths, mx_spans found,
                     double duration_ms) {
    for (int index = 0; index < truths.count; index++) {
        const mx_span *truth = &truths.spans[index];
        count(tally, truth, truth->match == MX_UNMATCHED ? NULL : &found.spans[truth->match]);
    }
    for (int index = 0; index < found.count; index++)
        if (found.spans[index].match == MX_UNMATCHED) count(tally, NULL, &found.spans[index]);
    tally->duration_ms += duration_ms;
}

double mx_false_events_per_minute(const mx_spotting_tally *tally) {
    return tally->duration_ms > 0 ? tally->all.false_alarms * 60000.0 / tally->duration_ms : 0;
}

double mx_label_accuracy(const mx_spotting_tally *tally) {
    return tally->labelled > 0 ? (double)tally->rightly_labelled / tally->labelled : 0;
}
