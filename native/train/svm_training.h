/* Fits an SVM with LIBSVM. It needs only LIBSVM's C interface and the core. */
#ifndef MX_TRAIN_SVM_TRAINING_H
#define MX_TRAIN_SVM_TRAINING_H

#include "learn/svm.h"

/* Fitting takes 16 bytes for each pair of rows: 400 MB. */
enum { MX_MAX_SVM_ROWS = 5000 };

typedef struct {
    mx_kernel_type kernel;
    float cost; /* C: the price of a row on the wrong side of the margin */
} mx_svm_settings;

typedef struct {
    mx_rows features;
    const int *labels;
    int class_count; /* a class with no row loses against every class that has one */
    bool balances_classes;
} mx_svm_rows;

/* Fails in a build without LIBSVM. Call it before long work. */
bool mx_svm_training_check(mx_error *error);

/* The rows lose their mean, and gamma is 1 over their mean squared length after that. It draws
 * nothing at random, and any thread may call it. */
bool mx_train_svm(const mx_svm_rows *rows, mx_svm_settings settings, mx_svm *svm, mx_error *error);

#endif
