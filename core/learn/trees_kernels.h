#ifndef MX_LEARN_TREES_KERNELS_H
#define MX_LEARN_TREES_KERNELS_H

#include "base/dispatch.h"
#include "learn/trees.h"

enum { MX_TREE_BLOCK_ROWS = 2 * MX_MAX_LANES };

typedef struct {
    /* `columns` holds MX_TREE_BLOCK_ROWS values for each test, and `margins` as many per class. */
    void (*add_block)(const mx_trees *trees, const float *columns, float *margins);
} mx_trees_kernels;

MX_DECLARE_KERNELS(mx_trees_kernels);

#endif
