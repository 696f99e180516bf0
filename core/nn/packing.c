#include "nn/packing.h"

#include "base/scalar.h"

static bool has_channels_last(const mx_packing *packing, const mx_node *node) {
    return node->op == MX_OP_DEPTHWISE || packing->transposed;
}

/* Some rows of some channels, which the node holds one channel after another. Every start-up packs
 * a million weights, so they are converted in runs. */
enum { TILE_ROWS = 64 };

static void pack_tile(const mx_packing *packing, const mx_node *node, int first_row, int first,
                      int count, float *packed) {
    float tile[MX_PANEL][TILE_ROWS];
    int rows = mx_min_int(TILE_ROWS, packing->depth - first_row);
    for (int i = 0; i < count; i++)
        mx_weights_read(&node->kernel, (first + i) * packing->depth + first_row, rows, tile[i]);
    float *lanes = packed + mx_packed_index(packing, first_row, first);
    for (int row = 0; row < rows; row++, lanes += packing->panel)
        for (int i = 0; i < count; i++) lanes[i] = tile[i][row];
}

void mx_pack_weights(const mx_packing *packing, const mx_node *node, float *weights) {
    if (packing->depth == 0) return;
    float *packed = weights + packing->at;
    int channels = node->kernel.count / packing->depth;
    for (int first = 0; first < channels; first += MX_PANEL) {
        int count = mx_min_int(MX_PANEL, channels - first);
        if (has_channels_last(packing, node))
            for (int row = 0; row < packing->depth; row++)
                mx_weights_read(&node->kernel, row * channels + first, count,
                                packed + mx_packed_index(packing, row, first));
        else
            for (int row = 0; row < packing->depth; row += TILE_ROWS)
                pack_tile(packing, node, row, first, count, packed);
    }
    if (node->bias.count > 0)
        mx_weights_read(&node->bias, 0, node->bias.count, packed + mx_packing_kernel_size(packing));
}

void mx_unpack_weights(const mx_packing *packing, const float *weights, mx_node *node) {
    if (packing->depth == 0) return;
    const float *packed = weights + packing->at;
    int channels = node->kernel.count / packing->depth;
    bool channels_last = has_channels_last(packing, node);
    int row_step = channels_last ? channels : 1, channel_step = channels_last ? 1 : packing->depth;
    for (int channel = 0; channel < channels; channel++) {
        const float *lane = packed + mx_packed_index(packing, 0, channel);
        for (int row = 0; row < packing->depth; row++, lane += packing->panel)
            mx_weights_set(&node->kernel, row * row_step + channel * channel_step, *lane);
    }
    const float *bias = packed + mx_packing_kernel_size(packing);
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
