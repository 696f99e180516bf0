#ifndef MX_LEARN_SVM_KERNELS_H
#define MX_LEARN_SVM_KERNELS_H

#include "base/dispatch.h"
#include "learn/svm.h"

/* Each writes a table, as mx_kernel_table does. */
typedef struct {
    void (*dots)(mx_rows rows, mx_rows others, float *dots);
    void (*squared_distances)(mx_rows rows, mx_rows others, float *distances);
} mx_svm_kernels;

MX_DECLARE_KERNELS(mx_svm_kernels);

#endif
