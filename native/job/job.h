/* What `train` and `crossval` start from: a recipe, a manifest and its clips. */
#ifndef MX_JOB_JOB_H
#define MX_JOB_JOB_H

#include "backbones/set.h"
#include "job/recipe_options.h"
#include "train/fit.h"

typedef struct {
    const char *manifest_path, *cache, *checkpoints;
    mx_model *start;
    mx_recipe recipe;
    mx_manifest manifest;
    mx_examples examples;
    mx_parallel parallel;
    bool on_cuda;
    mx_device *device; /* a card for our own network, once the clips are read; NULL for the CPU */

    /* For the method cnn-pso-svm. */
    mx_backbone_set *backbones;
    mx_outputs small_classes; /* those that some fit will fill by rotation */
    float *features;          /* which the examples' views point into */
} mx_job;

/* Does all that is quick, for a command with the recipe options, and refuses what is known to fail.
 * Close the job even if this fails. */
bool mx_job_open(const mx_arguments *arguments, mx_job *job, mx_error *error);
/* For a job with one fit: drops the clips that its SVMs have no room for, so that none is read in
 * vain. */
bool mx_job_keep_sample(mx_job *job, mx_error *error);
/* Call it for the examples of each fit to come, before the clips are read. */
bool mx_job_expect_fit(mx_job *job, mx_examples examples, mx_error *error);
/* Makes the examples ready for mx_fit. Each clip is handled alone, and no label changes a value. */
bool mx_job_read_clips(mx_job *job, mx_error *error);
void mx_job_close(mx_job *job);

#endif
