/* A convolution's backward pass. It works on blocks of up to 64 pixels by 64 output channels, and
 * on a slice of the window's values at a time, and spends nothing where the gradient is zero. */
#include "base/scalar.h"
#include "nn/selected.h"

/* The vectors in a slice. Twelve sums hide the latency of two multiply-add units, and 64 rows of
 * them fit in the first-level cache. The end of a window goes in short slices. AVX-512 takes
 * AVX2's slices, so that both add in the same order. */
enum { LONG = MX_LANES > 8 ? 6 : 12, SHORT = LONG / 3, SLICE_STEP = LONG * MX_LANES };

/* An odd number of cache lines, so that a column does not crowd into a few of the cache's sets. */
enum { BLOCK_STEP = SELECTABLE + MX_PANEL };

_Static_assert(SELECTABLE *(BLOCK_STEP + SLICE_STEP) <= MX_LEAST_SCRATCH,
               "a block and a slice must fit");

typedef struct {
    const mx_call *call;
    const mx_gradients *gradients;
    int first_pixel, pixels, first_channel, channels;
    float *values;                                         /* the gradient before the activation */
    float *slice;                                          /* of each pixel's window */
    uint64_t by_pixel[SELECTABLE], by_channel[SELECTABLE]; /* where `values` are not zero */
} block;

/* Warren, Hacker's Delight, section 7-3: swaps ever smaller squares across the diagonal. */
static void transpose_bits(uint64_t *rows) {
    uint64_t low = UINT32_MAX;
    for (int side = SELECTABLE / 2; side > 0; side /= 2, low ^= low << side) {
        for (int corner = 0; corner < SELECTABLE; corner += 2 * side) {
            for (int i = corner; i < corner + side; i++) {
                uint64_t change = ((rows[i] >> side) ^ rows[i + side]) & low;
                rows[i] ^= change << side;
                rows[i + side] ^= change;
            }
        }
    }
}

static void undo_activation(block *part) {
    const mx_layer *layer = part->call->layer;
    mx_activation activation = layer->activation;
    const int *pixels = layer->offsets.pixels + part->first_pixel;
    int channels = part->channels;
    memset(part->by_pixel, 0, sizeof part->by_pixel);
    for (ptrdiff_t i = 0; i < part->pixels; i++) {
        const float *out = part->call->out.data + pixels[i] + part->first_channel;
        const float *gradient = part->gradients->out.data + pixels[i] + part->first_channel;
        float *values = part->values + i * BLOCK_STEP;
        uint64_t bits = 0;
        for (int c = 0; c < channels; c += MX_LANES) {
            mx_vec value = vec_before_activation(vec_load(gradient + c), out + c, activation);
            vec_store(values + c, value);
            bits |= nonzero_bits(value) << c;
        }
        part->by_pixel[i] = channels < SELECTABLE ? bits & (((uint64_t)1 << channels) - 1) : bits;
    }
    memcpy(part->by_channel, part->by_pixel, sizeof part->by_pixel);
    transpose_bits(part->by_channel);
}

static void add_bias_gradient(const block *part) {
    float *bias = part->gradients->weights + mx_packing_kernel_size(&part->call->layer->trained);
    for (int c = 0; c < part->channels; c += MX_LANES) {
        mx_vec sum = vec_zero();
        for (ptrdiff_t i = 0; i < part->pixels; i++)
            sum = vec_add(sum, vec_load(part->values + i * BLOCK_STEP + c));
        vec_add_to(bias + part->first_channel + c, sum);
    }
}

/* Whether a slice is whole, and each of its vectors lies within one pixel of the input. */
static bool in_whole_vectors(const mx_call *call, int first, int vectors) {
    return call->a.layout->shape.channels % MX_LANES == 0 &&
           first + vectors * MX_LANES <= call->layer->packing.depth;
}

SPECIALISED void gather_slice(const block *part, int first, int vectors) {
    const mx_layer *layer = part->call->layer;
    const int *taps = layer->offsets.taps + first;
    bool whole = in_whole_vectors(part->call, first, vectors);
    int width = vectors * MX_LANES, count = mx_min_int(width, layer->packing.depth - first);
    for (ptrdiff_t i = 0; i < part->pixels; i++) {
        const float *window = part->call->a.data + layer->offsets.windows[part->first_pixel + i];
        float *to = part->slice + i * SLICE_STEP;
        for (int k = 0; k < width; k += MX_LANES)
            vec_store(to + k, whole ? vec_load(window + taps[k]) : vec_zero());
        for (int k = 0; k < count && !whole; k++) to[k] = window[taps[k]];
    }
}

SPECIALISED void add_weight_gradient(const block *part, int first, int vectors) {
    ptrdiff_t width = part->call->layer->trained.width;
    float *row = part->gradients->weights + part->first_channel * width + first;
    gather_slice(part, first, vectors);
    for (int c = 0; c < part->channels; c++, row += width) {
        if (part->by_channel[c] == 0) continue;
        mx_vec sums[LONG];
        for (int v = 0; v < vectors; v++) sums[v] = vec_zero();
        add_selected((selection){part->values + c, part->slice, BLOCK_STEP, SLICE_STEP, MX_PANEL},
                     part->by_channel[c], vectors, sums);
        for (ptrdiff_t v = 0; v < vectors; v++) vec_add_to(row + v * MX_LANES, sums[v]);
    }
}

/* What falls on the input's border is never used. */
SPECIALISED void add_input_gradient(const block *part, int first, int vectors) {
    const mx_layer *layer = part->call->layer;
    const int *taps = layer->offsets.taps + first;
    ptrdiff_t width = layer->trained.width;
    const float *rows =
        part->call->weights + layer->trained.at + part->first_channel * width + first;
    bool whole = in_whole_vectors(part->call, first, vectors);
    int count = mx_min_int(vectors * MX_LANES, layer->packing.depth - first);
    for (ptrdiff_t i = 0; i < part->pixels; i++) {
        mx_vec sums[LONG];
        float *window = part->gradients->a.data + layer->offsets.windows[part->first_pixel + i];
        for (int v = 0; v < vectors; v++) sums[v] = vec_zero();
        add_selected((selection){part->values + i * BLOCK_STEP, rows, 1, width, MX_PANEL},
                     part->by_pixel[i], vectors, sums);

        if (whole) {
            for (ptrdiff_t v = 0; v < vectors; v++)
                vec_add_to(window + taps[v * MX_LANES], sums[v]);
            continue;
        }
        for (ptrdiff_t v = 0; v < vectors; v++) vec_store(part->slice + v * MX_LANES, sums[v]);
        for (int k = 0; k < count; k++) window[taps[k]] += part->slice[k];
    }
}

SPECIALISED void run_slice(const block *part, int first, int vectors) {
    if (part->gradients->weights) add_weight_gradient(part, first, vectors);
    if (part->gradients->a.data) add_input_gradient(part, first, vectors);
}

static void run_block(block *part) {
    undo_activation(part);
    if (part->gradients->weights) add_bias_gradient(part);
    int depth = part->call->layer->packing.depth, first = 0;
    for (; first + LONG * MX_LANES <= depth; first += LONG * MX_LANES) run_slice(part, first, LONG);
    for (; first < depth; first += SHORT * MX_LANES) run_slice(part, first, SHORT);
}

static void convolve_backward(const mx_call *call, const mx_gradients *gradients) {
    int pixels = mx_layout_pixel_count(call->out.layout),
        channels = call->out.layout->shape.channels;
    int strips = (pixels + SELECTABLE - 1) / SELECTABLE, strip = (pixels + strips - 1) / strips;
    block part = {.call = call,
                  .gradients = gradients,
                  .values = call->scratch,
                  .slice = call->scratch + (ptrdiff_t)SELECTABLE * BLOCK_STEP};
    for (part.first_pixel = 0; part.first_pixel < pixels; part.first_pixel += strip) {
        part.pixels = mx_min_int(strip, pixels - part.first_pixel);
        for (part.first_channel = 0; part.first_channel < channels;
             part.first_channel += SELECTABLE) {
            part.channels = mx_min_int(SELECTABLE, channels - part.first_channel);
            run_block(&part);
        }
    }
}

const mx_gradient_kernels MX_KERNELS(mx_gradient_kernels) = {{
    [MX_OP_CONVOLUTION] = {.backward = convolve_backward},
}};
