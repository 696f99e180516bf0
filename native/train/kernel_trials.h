/* The comparison of Uzun et al.: every kernel, with and without the features that PSO chose. */
#ifndef MX_TRAIN_KERNEL_TRIALS_H
#define MX_TRAIN_KERNEL_TRIALS_H

#include "train/stages.h"

enum { MX_MAX_TRIALS = 2 * MX_KERNEL_COUNT };

/* 0 for a recipe that has nothing to compare. */
int mx_trial_count(const mx_recipe *recipe);
static inline mx_kernel_type mx_trial_kernel(int trial) {
    return (mx_kernel_type)(trial % MX_KERNEL_COUNT);
}
static inline bool mx_trial_has_pso(int trial) { return trial >= MX_KERNEL_COUNT; }

/* `model` was fitted on the stage's examples. Writes uncalibrated probabilities of its classes, as
 * [trial][tested clip][class]. */
bool mx_run_trials(const mx_stage *stage, const mx_model *model, mx_examples tested,
                   float *probabilities, mx_error *error);

#endif
