#ifndef MX_LEARN_SVM_KERNELS_H
#define MX_LEARN_SVM_KERNELS_H

#include "base/dispatch.h"
#include "learn/svm.h"

/* Each writes a number for each of `others`. */
typedef struct {
    void (*dots)(const float *row, mx_rows others, float *dots);
    void (*squared_distances)(const float *row, mx_rows others, float *distances);
} mx_svm_kernels;

MX_DECLARE_KERNELS(mx_svm_kernels);

#endif
