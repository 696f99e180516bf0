/* A fused layer takes the place of the last node of its chain, where all its inputs are ready. */
#include "nn/plan.h"

typedef struct {
    mx_layer *layers;
    uint16_t readers[MX_MAX_NODES];
} fuser;

/* The layer, if it is an `op` whose result only one reader sees, and sees unchanged. */
static mx_layer *foldable(fuser *fuse, int index, mx_op op) {
    if (index < 0) return NULL;
    mx_layer *layer = &fuse->layers[index];
    bool hidden = fuse->readers[index] == 1 && !layer->is_output;
    return hidden && layer->op == op && layer->activation == MX_LINEAR ? layer : NULL;
}

static void take_over(mx_layer *layer, mx_layer *source) {
    mx_layer fused = *source;
    fused.is_output = layer->is_output;
    *layer = fused;
    source->folded = true;
}

static void fuse_add(fuser *fuse, mx_layer *layer) {
    for (int side = 0; side < 2; side++) {
        mx_layer *convolution = foldable(fuse, layer->inputs[side], MX_OP_CONVOLUTION);
        if (!convolution || convolution->inputs[1] >= 0) continue;
        int residual = layer->inputs[1 - side];
        mx_layer *padding = foldable(fuse, residual, MX_OP_PAD_CHANNELS);
        if (padding) {
            residual = padding->inputs[0];
            padding->folded = true;
        }
        take_over(layer, convolution);
        layer->inputs[1] = residual;
        return;
    }
}

static void fuse_activation(fuser *fuse, mx_layer *layer) {
    mx_layer *source = foldable(fuse, layer->inputs[0], MX_OP_CONVOLUTION);
    if (!source) source = foldable(fuse, layer->inputs[0], MX_OP_ADD);
    if (!source) return;
    source->activation = layer->activation;
    source->slopes_at = layer->slopes_at;
    take_over(layer, source);
}

static void fuse_depthwise(fuser *fuse, mx_layer *layer) {
    mx_layer *depthwise = foldable(fuse, layer->inputs[0], MX_OP_DEPTHWISE);
    const mx_window *window = &layer->window;
    if (!depthwise || window->height != 1 || window->width != 1 || window->stride != 1) return;
    if (depthwise->layout.shape.channels > MX_STRIP_STEP) return;
    layer->depthwise = depthwise;
    layer->inputs[0] = depthwise->inputs[0];
    depthwise->folded = true;
}

void mx_fuse_layers(mx_layer *layers, int count) {
    fuser fuse = {.layers = layers};
    for (int i = 0; i < count; i++)
        for (int side = 0; side < 2; side++)
            if (layers[i].inputs[side] >= 0) fuse.readers[layers[i].inputs[side]]++;

    for (mx_layer *layer = layers; layer < layers + count; layer++) {
        if (layer->op == MX_OP_CONVOLUTION)
            fuse_depthwise(&fuse, layer);
        else if (layer->op == MX_OP_ADD)
            fuse_add(&fuse, layer);
        else if (layer->op == MX_OP_RELU || layer->op == MX_OP_PRELU)
            fuse_activation(&fuse, layer);
    }
}
