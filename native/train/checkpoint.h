/* The state of a network's training between two epochs, on disk. */
#ifndef MX_TRAIN_CHECKPOINT_H
#define MX_TRAIN_CHECKPOINT_H

#include "system/file.h"
#include "train/examples.h"
#include "train/recipe.h"

typedef struct {
    int epochs_done;
    float loss;    /* of the last of them */
    float damping; /* of the rate, for MX_SCHEDULE_PLATEAU */
    bool rests;    /* that schedule has ended early */
} mx_checkpoint;

/* Named by all that decides the training, so no run can take up another's state. */
bool mx_checkpoint_path(const char *folder, mx_examples examples, const mx_recipe *recipe,
                        char path[MX_MAX_PATH], mx_error *error);
bool mx_checkpoint_write(const char *path, const mx_checkpoint *checkpoint,
                         const mx_trainer *trainer, mx_error *error);
/* On failure, both are as they were. MX_ERROR_UNAVAILABLE means a newer format, not damage. */
bool mx_checkpoint_read(const char *path, mx_checkpoint *checkpoint, mx_trainer *trainer,
                        mx_error *error);

#endif
