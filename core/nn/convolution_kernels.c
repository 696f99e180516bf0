/* Convolutions, forward. */
#include "nn/depthwise.h"
#include "nn/selected.h"
#include "nn/tiles.h"

/* The output channels of one pixel that are summed at once where zeros are skipped. */
enum { SPARSE_VECTORS = MX_LANES > 8 ? 4 : 8, SPARSE_COLUMNS = SPARSE_VECTORS * MX_LANES };

/* Copies up to 64 values of each window, from tap `first` on, and notes those that are not zero. */
static void gather_windows(const strip *job, int first, float *values, uint64_t *nonzero) {
    const int *taps = job->taps + first;
    int count = mx_min_int(SELECTABLE, (int)job->depth - first);
    for (int i = 0; i < job->pixels; i++, values += SELECTABLE) {
        const float *window = job->in + job->windows[i];
        uint64_t bits = 0;
        for (int k = 0; k < count; k += MX_LANES) {
            mx_vec value = vec_load(window + taps[k]);
            vec_store(values + k, value);
            bits |= nonzero_bits(value) << k;
        }
        nonzero[i] = bits;
    }
}

SEPARATE void multiply_sparse(strip job, float *scratch) {
    uint64_t nonzero[MX_STRIP_PIXELS];
    for (int first = 0; first < job.depth; first += SELECTABLE) {
        gather_windows(&job, first, scratch, nonzero);
        mx_activation activation =
            first + SELECTABLE < job.depth ? MX_LINEAR : job.layer->activation;
        for (ptrdiff_t column = 0; column < job.width; column += SPARSE_COLUMNS) {
            const float *rows = job.kernel + column * job.depth + (ptrdiff_t)first * MX_PANEL;
            selection from = {scratch, rows, 1, MX_PANEL, job.depth * MX_PANEL};
            for (int i = 0; i < job.pixels; i++, from.factors += SELECTABLE) {
                float *out = job.out + job.out_pixels[i] + column;
                const float *start = first == 0 ? job.bias + column : out;
                mx_vec sums[SPARSE_VECTORS];
                for (ptrdiff_t v = 0; v < SPARSE_VECTORS; v++)
                    sums[v] = vec_load(start + v * MX_LANES);
                add_selected(from, nonzero[i], SPARSE_VECTORS, sums);
                for (ptrdiff_t v = 0; v < SPARSE_VECTORS; v++)
                    vec_store(out + v * MX_LANES, vec_activate(sums[v], activation, vec_zero()));
            }
        }
    }
}

static bool can_skip_zeros(const mx_call *call) {
    const mx_layer *layer = call->layer;
    return layer->reads_rectified && !layer->depthwise && !call->b.data &&
           layer->activation != MX_PRELU && layer->layout.pixel % SPARSE_COLUMNS == 0 &&
           call->a.layout->shape.channels % MX_LANES == 0;
}

static void depthwise(const mx_call *call) {
    filter_channels(strip_of(call, call->layer, 0, mx_layout_pixel_count(call->out.layout)));
}

static void convolve(const mx_call *call) {
    const mx_layer *layer = call->layer;
    int pixels = mx_layout_pixel_count(&layer->layout);
    for (int first = 0; first < pixels; first += MX_STRIP_PIXELS) {
        strip job = strip_of(call, layer, first, mx_min_int(MX_STRIP_PIXELS, pixels - first));
        if (layer->depthwise) {
            strip filter = strip_of(call, layer->depthwise, first, job.pixels);
            job.in = filter.out = call->scratch;
            filter_channels(filter);
        }
        if (can_skip_zeros(call))
            multiply_sparse(job, call->scratch);
        else
            multiply(job);
    }
}

const mx_convolution_kernels MX_KERNELS(mx_convolution_kernels) = {{
    [MX_OP_CONVOLUTION] = {.forward = convolve},
    [MX_OP_DEPTHWISE] = {.forward = depthwise},
}};
