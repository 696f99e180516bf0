#include "nn/packing.h"

#include "base/scalar.h"

/* Copies from `node` if `to` is NULL, else to it. It takes a few channels at a time, so that both
 * sides are walked along cache lines. */
static void transfer(const mx_packing *packing, const mx_node *node, float *packed, mx_node *to) {
    int channels = node->shape.channels;
    bool channels_last = node->op == MX_OP_DEPTHWISE;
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

mx_packing mx_transposed_tap(int inputs, int outputs) {
    return (mx_packing){
        .depth = outputs, .panel = MX_PANEL, .width = mx_round_up(inputs, MX_PANEL)};
}

void mx_transpose_weights(const mx_packing *packing, int inputs, int outputs, const float *weights,
                          float *transposed) {
    mx_packing tap = mx_transposed_tap(inputs, outputs);
    for (int row = 0; row < packing->depth; row++) {
        int start =
            row / inputs * mx_packing_kernel_size(&tap) + mx_packed_index(&tap, 0, row % inputs);
        for (int first = 0; first < outputs; first += MX_PANEL) {
            const float *lanes = weights + packing->at + mx_packed_index(packing, row, first);
            int count = mx_min_int(MX_PANEL, outputs - first);
            for (int i = 0; i < count; i++) transposed[start + (first + i) * MX_PANEL] = lanes[i];
        }
    }
}
