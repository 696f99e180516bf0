/* Weights in the order that kernels read them. Output channels are split into panels; a panel is a
 * matrix with a row for each input value, padded with zeros. The bias follows the last panel. */
#ifndef MX_NN_PACKING_H
#define MX_NN_PACKING_H

#include "nn/graph.h"

/* Channels in a convolution's panel: a cache line. Other operations have one panel. */
enum { MX_PANEL = 16 };

typedef struct {
    int depth;       /* rows; 0 for a node without weights */
    int panel;       /* channels in a panel */
    int width;       /* channels in all panels */
    int at;          /* floats before it among the network's weights */
    bool transposed; /* one panel, with a row for each output channel, as backward passes read it */
} mx_packing;

static inline int mx_packing_kernel_size(const mx_packing *packing) {
    return packing->depth * packing->width;
}
static inline int mx_packing_size(const mx_packing *packing) {
    return mx_packing_kernel_size(packing) + packing->width;
}

/* Where a row's weight for a channel lies. */
static inline int mx_packed_index(const mx_packing *packing, int row, int channel) {
    int lane = channel % packing->panel;
    return (channel - lane) * packing->depth + row * packing->panel + lane;
}

/* `weights` are the whole network's. */
void mx_pack_weights(const mx_packing *packing, const mx_node *node, float *weights);
void mx_unpack_weights(const mx_packing *packing, const float *weights, mx_node *node);

/* Brings a convolution's packing up to date with its transposed one. */
void mx_transpose_weights(const mx_packing *transposed, const mx_packing *packing, float *weights);

#endif
