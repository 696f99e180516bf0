/* Tests SVMs within their training clips, by subject, so that their scores can be calibrated. */
#ifndef MX_TRAIN_INNER_FOLDS_H
#define MX_TRAIN_INNER_FOLDS_H

#include "train/feature_table.h"

typedef struct {
    int count; /* 0 if all the clips are of one subject */
    int *of;   /* each clip's, for mx_free. A copy is in its clip's fold. */
    const mx_parallel *parallel;
} mx_inner_folds;

bool mx_deal_inner_folds(const mx_stage *stage, mx_inner_folds *folds, mx_error *error);

typedef struct {
    const mx_feature_table *table;
    const mx_svm_trainer *trainer; /* opened on the table */
    mx_svm_question question;
    /* Gets the scores of each clip that has a label, from an SVM that did not see its subject. */
    float *scores;
    int stride; /* from one clip's scores to the next's */
} mx_inner_test;

/* Runs the test, and then fits `svm` on every row. */
bool mx_test_and_fit(const mx_inner_folds *folds, const mx_inner_test *test, mx_svm *svm,
                     mx_error *error);

/* For the method cnn-pso-svm: a calibrated linear SVM for each of the model's action units. */
bool mx_fit_units(const mx_stage *stage, const mx_inner_folds *folds, const mx_feature_table *table,
                  mx_model *model, mx_error *error);

#endif
