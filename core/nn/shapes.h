#ifndef MX_NN_SHAPES_H
#define MX_NN_SHAPES_H

#include "nn/graph.h"

/* Checks what a node takes against the shapes of its inputs, and completes `node->shape`. */
bool mx_infer_shape(mx_node *node, mx_shape a, mx_shape b, mx_error *error);

/* How many kernel weights each output channel has; 0 for an operation without weights. */
int64_t mx_kernel_depth(const mx_node *node, mx_shape a);

static inline bool mx_op_has_window(mx_op op) {
    return op == MX_OP_CONVOLUTION || op == MX_OP_DEPTHWISE || op == MX_OP_MAX_POOL;
}

#endif
