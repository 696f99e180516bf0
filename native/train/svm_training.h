/* Fits an SVM with LIBSVM. It needs only LIBSVM's C interface and the core. */
#ifndef MX_TRAIN_SVM_TRAINING_H
#define MX_TRAIN_SVM_TRAINING_H

#include "base/parallel.h"
#include "learn/svm.h"

/* Fitting takes 16 bytes for each pair of rows: 400 MB. */
enum { MX_MAX_SVM_ROWS = 5000 };

typedef struct {
    mx_kernel_type kernel;
    float cost; /* C: the price of a row on the wrong side of the margin */
} mx_svm_settings;

typedef struct {
    const int *labels; /* of each row; one with a negative label is left out */
    int class_count;   /* a class with no row loses against every class that has one */
    bool balances_classes;
    float cost;
} mx_svm_question;

/* Fails in a build without LIBSVM. Call it before long work. */
bool mx_svm_training_check(mx_error *error);

/* The kernel's values between some rows, on which any number of SVMs can be fitted. */
typedef struct mx_svm_trainer mx_svm_trainer;

/* The rows lose their mean, and gamma is 1 over their mean squared length after that. */
bool mx_svm_trainer_open(mx_rows rows, mx_kernel_type kernel, const mx_parallel *parallel,
                         mx_svm_trainer **trainer, mx_error *error);
void mx_svm_trainer_close(mx_svm_trainer *trainer);
/* It draws nothing at random, and any thread may call it. */
bool mx_svm_trainer_fit(const mx_svm_trainer *trainer, const mx_svm_question *question, mx_svm *svm,
                        mx_error *error);

/* Fits, and writes to `scores`, as [row][class], those of the rows that the question leaves out. */
bool mx_svm_trainer_test(const mx_svm_trainer *trainer, const mx_svm_question *question,
                         float *scores, mx_error *error);

/* Opens, fits and closes, for one SVM on one thread. */
bool mx_train_svm(mx_rows rows, mx_kernel_type kernel, const mx_svm_question *question, mx_svm *svm,
                  mx_error *error);

#endif
