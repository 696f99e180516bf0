/* The training loop. It drives any device, and a cohort of any size. */
#ifndef MX_TRAIN_EPOCHS_H
#define MX_TRAIN_EPOCHS_H

#include "train/syllabus.h"

typedef struct {
    const mx_device *device;
    mx_cohort *cohort;
    mx_syllabus *const *syllabi; /* for each member */
    bool quiet;
} mx_training;

/* Takes each member from its checkpoint, if it has one, to the end of its syllabus. Sets `culprit`
 * to the member, if a failure is one member's. */
bool mx_run_epochs(const mx_training *training, int *culprit, mx_error *error);

#endif
