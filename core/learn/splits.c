#include "learn/splits.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/scalar.h"

static int emptiest(const int *sizes, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        if (sizes[i] < sizes[best]) best = i;
    return best;
}

bool mx_split_by_subject(const int *subjects, int clip_count, int fold_count, uint64_t seed,
                         int *folds, mx_error *error) {
    if (fold_count < 1)
        return mx_fail(error, MX_ERROR_ARGUMENT, "expected at least one fold, got %d", fold_count);
    int span = 0;
    for (int clip = 0; clip < clip_count; clip++) span = mx_max_int(span, subjects[clip] + 1);
    int *order = mx_allocate(3 * (size_t)span + (size_t)fold_count, sizeof *order, error);
    if (!order) return false;
    int *clips_of = order + span, *fold_of = clips_of + span, *fold_sizes = fold_of + span;

    /* By first appearance, so that numbers which no clip has cannot change the deal. */
    int present = 0;
    for (int clip = 0; clip < clip_count; clip++)
        if (clips_of[subjects[clip]]++ == 0) order[present++] = subjects[clip];
    mx_random random = mx_random_stream(seed, 0);
    mx_random_shuffle(&random, order, present);
    for (int i = 0; i < present; i++) {
        int fold = emptiest(fold_sizes, fold_count);
        fold_of[order[i]] = fold;
        fold_sizes[fold] += clips_of[order[i]];
    }
    for (int clip = 0; clip < clip_count; clip++) folds[clip] = fold_of[subjects[clip]];
    mx_free(order);
    return true;
}
