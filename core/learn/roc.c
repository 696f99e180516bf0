#include "learn/roc.h"

#include <math.h>
#include <stdlib.h>

/* How many of each kind score above some threshold. */
typedef struct {
    double negatives, positives;
} passed;

static int compare_falling(const void *first, const void *second) {
    float a = ((const mx_scored *)first)->score, b = ((const mx_scored *)second)->score;
    return (a < b) - (a > b);
}

/* Fills the points from `point` on that lie on this straight piece, and returns the next. */
static int trace_piece(passed from, passed to, passed all, int point, mx_roc *roc) {
    for (; point < MX_ROC_POINTS; point++) {
        double negatives = all.negatives * point / (MX_ROC_POINTS - 1);
        if (negatives >= to.negatives) break;
        double along = (negatives - from.negatives) / (to.negatives - from.negatives);
        double positives = from.positives + along * (to.positives - from.positives);
        roc->recall[point] = (float)(positives / all.positives);
    }
    return point;
}

void mx_roc_measure(mx_scored *items, int count, mx_roc *roc) {
    *roc = (mx_roc){.area = NAN};
    passed all = {0}, from = {0}, to = {0};
    for (int i = 0; i < count; i++) all.positives += items[i].positive;
    all.negatives = count - all.positives;
    if (all.positives == 0 || all.negatives == 0) return;

    qsort(items, (size_t)count, sizeof *items, compare_falling);
    double area = 0;
    for (int i = 0, point = 0; i < count; i++) {
        to.positives += items[i].positive;
        to.negatives += !items[i].positive;
        if (i + 1 < count && items[i + 1].score == items[i].score) continue;
        area += (to.negatives - from.negatives) * (to.positives + from.positives) / 2;
        point = trace_piece(from, to, all, point, roc);
        from = to;
    }
    roc->recall[MX_ROC_POINTS - 1] = 1;
    roc->area = area / (all.positives * all.negatives);
}
