/* One part of a study: a model is fitted without a fold, and then names that fold's clips. */
#ifndef MX_CROSSVAL_PART_H
#define MX_CROSSVAL_PART_H

#include "crossval/study.h"

/* It writes only the part's own entry and predictions, so parts may run at the same time. */
bool mx_run_part(mx_study *study, int part, const mx_fit_means *means, mx_error *error);

#endif
