/* Splits that keep each subject's clips together. */
#ifndef MX_LEARN_SPLITS_H
#define MX_LEARN_SPLITS_H

#include "base/error.h"

/* `subjects` names each clip's subject by a number from 0. Deals the subjects, in seeded order, to
 * whichever fold has the fewest clips so far, and writes each clip's fold. Labels play no part.
 * With more folds than subjects, the last folds stay empty. `folds` may be `subjects`. */
bool mx_split_by_subject(const int *subjects, int clip_count, int fold_count, uint64_t seed,
                         int *folds, mx_error *error);

#endif
