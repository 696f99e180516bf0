/* What `train` and `crossval` start from: a recipe, a manifest and its clips. */
#ifndef MX_TRAIN_JOB_H
#define MX_TRAIN_JOB_H

#include "train/fit.h"
#include "train/recipe_options.h"

typedef struct {
    const char *manifest_path, *cache, *checkpoints;
    mx_model *start;
    mx_recipe recipe;
    mx_manifest manifest;
    mx_examples examples;
    mx_parallel parallel;
    mx_device *device; /* NULL for the CPU */
} mx_job;

/* Does all that is quick, for a command with the recipe options, and refuses what is known to fail.
 * Close the job even if this fails. */
bool mx_job_open(const mx_arguments *arguments, mx_job *job, mx_error *error);
/* Makes the examples ready for mx_fit. Each clip is handled alone, and no label is looked at. */
bool mx_job_read_clips(mx_job *job, mx_error *error);
void mx_job_close(mx_job *job);

#endif
