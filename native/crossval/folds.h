/* Which clips are tested together. No label has a say in it. */
#ifndef MX_CROSSVAL_FOLDS_H
#define MX_CROSSVAL_FOLDS_H

#include "job/job.h"

typedef enum {
    MX_PROTOCOL_LOSO,          /* a fold for each subject */
    MX_PROTOCOL_KFOLD,         /* subjects dealt to folds */
    MX_PROTOCOL_CLIP_KFOLD,    /* clips dealt to folds, so a subject is on both sides */
    MX_PROTOCOL_CROSS_DATASET, /* a fold for each data set */
} mx_protocol;

const char *mx_protocol_name(mx_protocol protocol);

typedef struct {
    mx_protocol protocol;
    int count; /* set it for the two protocols that deal, or leave 0 for their usual number */
    int *of;   /* each row's fold, for mx_free */
} mx_folds;

/* Refuses folds that would leave too little to train on, and a starting model that was trained on
 * any of the subjects. */
bool mx_make_folds(const mx_job *job, mx_folds *folds, mx_error *error);

/* Copies of the examples outside a fold, whose items are for mx_free: all that its model is fitted
 * on. */
bool mx_training_examples(mx_examples all, const mx_folds *folds, int fold, mx_examples *training,
                          mx_error *error);

/* Calls mx_job_expect_fit for each fold. */
bool mx_expect_folds(mx_job *job, const mx_folds *folds, mx_error *error);

/* How many clips have an exact copy in another fold. The examples must have been observed. */
bool mx_count_copies(mx_examples all, const mx_folds *folds, int *copies, mx_error *error);

#endif
