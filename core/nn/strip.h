/* What the forward kernels of windowed layers work on: some consecutive pixels of the output. They
 * read the input's windows through tables of offsets, instead of copying them into a matrix. */
#ifndef MX_NN_STRIP_H
#define MX_NN_STRIP_H

#include "base/scalar.h"
#include "nn/vectors.h"

typedef struct {
    const mx_layer *layer;
    int first, pixels;
    ptrdiff_t depth;
    const float *in, *residual, *kernel, *bias, *slopes;
    float *out;
    const int *windows, *residual_pixels, *out_pixels, *taps;
    ptrdiff_t width, residual_width; /* channels, in whole vectors */
} strip;

static inline strip strip_of(const mx_call *call, const mx_layer *layer, int first, int pixels) {
    const float *kernel = call->weights + layer->packing.at;
    return (strip){
        .layer = layer,
        .first = first,
        .pixels = pixels,
        .depth = layer->packing.depth,
        .in = call->a.data,
        .residual = call->b.data,
        .kernel = kernel,
        .bias = kernel + mx_packing_kernel_size(&layer->packing),
        .slopes = call->weights + layer->slopes_at,
        .out = call->out.data,
        .windows = layer->offsets.windows + first,
        .residual_pixels = layer->offsets.residual + first,
        .out_pixels = layer->offsets.pixels + first,
        .taps = layer->offsets.taps,
        .width = layer->layout.pixel,
        .residual_width = call->b.data ? call->b.layout->pixel : 0,
    };
}

#endif
