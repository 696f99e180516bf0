#include "nn/packing.h"

#include "base/scalar.h"

/* Copies from `node` if `to` is NULL, else to it. It takes a few channels at a time, so that both
 * sides are walked along cache lines. */
static void transfer(const mx_packing *packing, const mx_node *node, float *packed, mx_node *to) {
    int channels = node->kernel.count / packing->depth;
    bool channels_last = node->op == MX_OP_DEPTHWISE || packing->transposed;
    int row_step = channels_last ? channels : 1, channel_step = channels_last ? 1 : packing->depth;
    for (int first = 0; first < channels; first += MX_PANEL) {
        int count = mx_min_int(MX_PANEL, channels - first);
        float *lanes = packed + mx_packed_index(packing, 0, first);
        for (int row = 0; row < packing->depth; row++, lanes += packing->panel) {
            int index = row * row_step + first * channel_step;
            for (int i = 0; i < count; i++, index += channel_step) {
                if (to)
                    mx_weights_set(&to->kernel, index, lanes[i]);
                else
                    lanes[i] = mx_weights_get(&node->kernel, index);
            }
        }
    }
}

void mx_pack_weights(const mx_packing *packing, const mx_node *node, float *weights) {
    if (packing->depth == 0) return;
    transfer(packing, node, weights + packing->at, NULL);
    float *bias = weights + packing->at + mx_packing_kernel_size(packing);
    for (int i = 0; i < node->bias.count; i++) bias[i] = mx_weights_get(&node->bias, i);
}

void mx_unpack_weights(const mx_packing *packing, const float *weights, mx_node *node) {
    if (packing->depth == 0) return;
    transfer(packing, node, (float *)weights + packing->at, node);
    const float *bias = weights + packing->at + mx_packing_kernel_size(packing);
    for (int i = 0; i < node->bias.count; i++) mx_weights_set(&node->bias, i, bias[i]);
}

void mx_transpose_weights(const mx_packing *transposed, const mx_packing *packing, float *weights) {
    const float *from = weights + transposed->at;
    float *to = weights + packing->at;
    for (int first = 0; first < transposed->depth; first += MX_PANEL) {
        int count = mx_min_int(MX_PANEL, transposed->depth - first);
        float *lanes = to + mx_packed_index(packing, 0, first);
        for (int row = 0; row < packing->depth; row++, lanes += MX_PANEL)
            for (int i = 0; i < count; i++) lanes[i] = from[(first + i) * transposed->width + row];
    }
    for (int i = 0; i < transposed->depth; i++)
        to[mx_packing_kernel_size(packing) + i] = from[mx_packing_kernel_size(transposed) + i];
}
