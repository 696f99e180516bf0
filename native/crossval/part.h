/* One part of a study: a model is fitted without a fold, and then names that fold's clips. */
#ifndef MX_CROSSVAL_PART_H
#define MX_CROSSVAL_PART_H

#include "crossval/study.h"

/* Runs up to MX_MAX_COHORT parts, whose networks train together, and keeps each in the checkpoint
 * folder. It writes only their own entries and predictions, so others may run at the same time. */
bool mx_run_parts(mx_study *study, const int *parts, int count, const mx_fit_means *means,
                  mx_error *error);

#endif
