/* 95 % intervals by the percentile bootstrap. One person's clips resemble each other, so whole
 * subjects are drawn: drawing clips would give intervals that are too narrow. */
#ifndef MX_LEARN_BOOTSTRAP_H
#define MX_LEARN_BOOTSTRAP_H

#include "base/error.h"

enum { MX_RESAMPLES = 2000 };

/* One clip's true and predicted class. */
typedef struct {
    int subject, truth, label;
} mx_verdict;

typedef struct {
    double low, high;
} mx_interval;

typedef struct {
    int subjects; /* with fewer than two, every bound is NaN */
    mx_interval accuracy, uf1, uar;
} mx_intervals;

/* Reorders the verdicts. The draws are always the same, so that the intervals depend on the
 * verdicts alone. */
bool mx_bootstrap(mx_verdict *verdicts, int count, int class_count, mx_intervals *intervals,
                  mx_error *error);

#endif
