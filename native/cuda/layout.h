/* A graph in the terms of the kernels. It needs no card. */
#ifndef MX_CUDA_LAYOUT_H
#define MX_CUDA_LAYOUT_H

#include "cuda/arguments.h"

typedef enum { MX_LEARNS_NOTHING, MX_LEARNS_LAST_LAYER, MX_LEARNS_ALL } mx_learning;

typedef struct {
    mx_op op;
    int inputs[2]; /* -1 for none */
    mx_window window;
    int drop_percent;
    int first_reader;    /* -1 for none */
    bool needs_gradient; /* it or a node before it learns */
    mx_card_tensor tensor;
    mx_card_layer layer; /* its size is 0 without weights */
} mx_card_node;

typedef struct {
    mx_card_node *nodes;
    int node_count;
    int stream_nodes[MX_MAX_INPUTS];
    int weights_size, partials_size, block_count;
    mx_learning learning;
    int max_batch;
} mx_card_layout;

/* Refuses a graph with a layer that the kernels lack. Free the layout even if this fails. */
bool mx_card_layout_make(const mx_graph *graph, mx_learning learning, int max_batch,
                         mx_card_layout *layout, mx_error *error);
void mx_card_layout_free(mx_card_layout *layout);

mx_divisor mx_divisor_of(int value);
static inline int mx_blocks_for(int count, int each) { return (count + each - 1) / each; }

/* Between a graph's weights and one fold's `weights_size` floats, whose padding stays as it is. */
void mx_card_pack(const mx_card_layout *layout, const mx_graph *graph, float *weights);
void mx_card_unpack(const mx_card_layout *layout, const float *weights, mx_graph *graph);

#endif
