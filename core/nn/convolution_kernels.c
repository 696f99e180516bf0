#include "nn/product.h"

/* Pixels in one pass over the weights' gradient. More mean fewer passes; fewer keep a panel of the
 * output's gradient in the first-level cache. */
enum { GRADIENT_PIXELS = 240 };

/* Writes `count` pixels from `first` on, at the offsets in `out_rows`. */
static void filter_channels(const mx_call *call, const mx_layer *layer, int first, int count,
                            float *out, const int *out_rows) {
    const int *windows = layer->offsets.windows + first, *taps = layer->offsets.taps;
    const float *kernel = call->weights + layer->packing.at;
    const float *bias = kernel + mx_packing_kernel_size(&layer->packing);
    int width = layer->packing.width, depth = layer->packing.depth;
    for (int pixel = 0; pixel < count; pixel += TILE_ROWS) {
        const float *from[TILE_ROWS];
        int to[TILE_ROWS];
        for (int r = 0; r < TILE_ROWS; r++) {
            from[r] = call->a.data + windows[mx_min_int(pixel + r, count - 1)];
            to[r] = out_rows[mx_min_int(pixel + r, count - 1)];
        }
        for (ptrdiff_t c = 0; c < width; c += MX_LANES) {
            mx_vec sums[TILE_ROWS];
            for (int r = 0; r < TILE_ROWS; r++) sums[r] = vec_load(bias + c);
            for (ptrdiff_t tap = 0; tap < depth; tap++) {
                mx_vec weight = vec_load(kernel + tap * width + c);
                ptrdiff_t step = taps[tap] + c;
                for (int r = 0; r < TILE_ROWS; r++)
                    sums[r] = vec_fma(vec_load(from[r] + step), weight, sums[r]);
            }
            for (int r = 0; r < TILE_ROWS; r++) vec_store(out + to[r] + c, sums[r]);
        }
    }
}

static void depthwise(const mx_call *call) {
    const mx_layer *layer = call->layer;
    filter_channels(call, layer, 0, mx_layout_pixel_count(&layer->layout), call->out.data,
                    layer->offsets.pixels);
}

static void convolve(const mx_call *call) {
    const mx_layer *layer = call->layer;
    const mx_offsets *offsets = &layer->offsets;
    const float *kernel = call->weights + layer->packing.at;
    product job = {
        .depth = layer->packing.depth,
        .columns = layer->layout.pixel,
        .a = layer->depthwise ? call->scratch : call->a.data,
        .a_steps = layer->window.height * layer->window.width == 1 ? NULL : offsets->taps,
        .b = kernel,
        .b_panel = layer->packing.depth * MX_PANEL,
        .c = call->out.data,
        .c_panel = MX_PANEL,
        .bias = kernel + mx_packing_kernel_size(&layer->packing),
        .residual = call->b.data,
        .residual_columns = call->b.data ? call->b.layout->pixel : 0,
        .activation = layer->activation,
        .slopes = call->weights + layer->slopes_at,
    };
    int pixels = mx_layout_pixel_count(&layer->layout);
    for (int first = 0; first < pixels; first += MX_STRIP_PIXELS) {
        job.rows = mx_min_int(MX_STRIP_PIXELS, pixels - first);
        job.a_rows = offsets->windows + (layer->depthwise ? 0 : first);
        job.c_rows = offsets->pixels + first;
        job.residual_rows = offsets->residual + first;
        if (layer->depthwise)
            filter_channels(call, layer->depthwise, first, job.rows, call->scratch, job.a_rows);
        multiply(&job);
    }
}

/* Takes some pixels of the output's gradient back through the activation, in place and into panels
 * in the scratch memory. */
static void undo_activation(const mx_call *call, const mx_gradients *gradients, int first,
                            int count) {
    const mx_layer *layer = call->layer;
    mx_activation activation = layer->activation;
    ptrdiff_t width = layer->layout.pixel;
    for (ptrdiff_t i = 0; i < count; i++) {
        const float *out = call->out.data + layer->offsets.pixels[first + i];
        float *gradient = gradients->out.data + layer->offsets.pixels[first + i];
        float *panels = call->scratch + i * MX_PANEL;
        for (ptrdiff_t c = 0; c < width; c += MX_LANES) {
            mx_vec value = vec_before_activation(vec_load(gradient + c), out + c, activation);
            vec_store(gradient + c, value);
            vec_store(panels + (c & -MX_PANEL) * count + (c & (MX_PANEL - 1)), value);
        }
    }
}

static void add_weight_gradient(const mx_call *call, float *gradient, int first, int count) {
    const mx_layer *layer = call->layer;
    multiply(&(product){
        .rows = layer->packing.depth,
        .depth = count,
        .columns = layer->layout.pixel,
        .a = call->a.data,
        .a_rows = layer->offsets.taps,
        .a_steps = layer->offsets.windows + first,
        .b = call->scratch,
        .b_panel = count * MX_PANEL,
        .c = gradient,
        .c_rows = layer->offsets.rows,
        .c_panel = layer->packing.depth * MX_PANEL,
    });
    float *bias = gradient + mx_packing_kernel_size(&layer->packing);
    for (ptrdiff_t c = 0; c < layer->layout.pixel; c += MX_LANES) {
        const float *lanes = call->scratch + (c & -MX_PANEL) * count + (c & (MX_PANEL - 1));
        mx_vec sum = vec_zero();
        for (ptrdiff_t i = 0; i < count; i++) sum = vec_add(sum, vec_load(lanes + i * MX_PANEL));
        vec_add_to(bias + c, sum);
    }
}

/* Each tap adds its share to the pixels that it read. What falls on the border is never used. */
static void add_input_gradient(const mx_call *call, const mx_gradients *gradients, int first,
                               int count) {
    const mx_layer *layer = call->layer;
    int inputs = call->a.layout->shape.channels;
    mx_packing tap = mx_transposed_tap(inputs, layer->layout.shape.channels);
    product job = {
        .depth = tap.depth,
        .columns = call->a.layout->pixel,
        .a = gradients->out.data,
        .b_panel = tap.depth * MX_PANEL,
        .c_panel = MX_PANEL,
    };
    for (int strip = first; strip < first + count; strip += MX_STRIP_PIXELS) {
        job.rows = mx_min_int(MX_STRIP_PIXELS, first + count - strip);
        job.a_rows = layer->offsets.pixels + strip;
        job.c_rows = layer->offsets.windows + strip;
        job.b = gradients->transposed;
        for (int row = 0; row < layer->packing.depth; row += inputs) {
            job.c = gradients->a.data + layer->offsets.taps[row];
            multiply(&job);
            job.b += mx_packing_kernel_size(&tap);
        }
    }
}

static void convolve_backward(const mx_call *call, const mx_gradients *gradients) {
    int pixels = mx_layout_pixel_count(call->out.layout);
    for (int first = 0; first < pixels; first += GRADIENT_PIXELS) {
        int count = mx_min_int(GRADIENT_PIXELS, pixels - first);
        undo_activation(call, gradients, first, count);
        if (gradients->weights) add_weight_gradient(call, gradients->weights, first, count);
        if (gradients->a.data) add_input_gradient(call, gradients, first, count);
    }
}

const mx_convolution_kernels MX_KERNELS(mx_convolution_kernels) = {{
    [MX_OP_CONVOLUTION] = {.forward = convolve, .backward = convolve_backward},
    [MX_OP_DEPTHWISE] = {.forward = depthwise},
}};
