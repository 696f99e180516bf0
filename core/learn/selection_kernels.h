#ifndef MX_LEARN_SELECTION_KERNELS_H
#define MX_LEARN_SELECTION_KERNELS_H

#include "base/dispatch.h"
#include "learn/svm.h"

typedef struct {
    /* Of each column, over one row or more. */
    void (*find_ranges)(mx_rows rows, float *lows, float *highs);
} mx_selection_kernels;

MX_DECLARE_KERNELS(mx_selection_kernels);

#endif
